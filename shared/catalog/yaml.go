package catalog

import (
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var variable = regexp.MustCompile(`\$?\$\{([A-Za-z_][A-Za-z0-9_]*)\}`)

// expand fills in each ${NAME}.
func expand(node *yaml.Node, lookup func(string) (string, bool), report func(line int, problem string)) {
	if strings.Contains(node.Value, "${") {
		node.Value = variable.ReplaceAllStringFunc(node.Value, func(match string) string {
			if strings.HasPrefix(match, "$$") {
				return match[1:]
			}
			name := match[2 : len(match)-1]
			value, set := lookup(name)
			if !set {
				report(node.Line, "the environment variable "+name+" is not set")
			}
			return value
		})
	}
	for _, child := range node.Content {
		expand(child, lookup, report)
	}
}

// lineOf finds the line of a dotted path below node, or of as much of it as exists.
func lineOf(node *yaml.Node, path string) int {
	if node.Kind == yaml.MappingNode {
		for i := 0; i < len(node.Content); i += 2 {
			key := node.Content[i]
			if key.Value == path {
				return key.Line
			}
			if rest, below := strings.CutPrefix(path, key.Value+"."); below {
				return lineOf(node.Content[i+1], rest)
			}
		}
	}
	first, rest, _ := strings.Cut(path, ".")
	if i, err := strconv.Atoi(first); err == nil && node.Kind == yaml.SequenceNode && i >= 0 && i < len(node.Content) {
		return lineOf(node.Content[i], rest)
	}
	return node.Line
}
