package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// readYAML returns the top-level mapping of a document, or nil if it is empty.
func readYAML(in io.Reader) (*yaml.Node, error) {
	text, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(text, err)
		case len(document.Content) == 0 || document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, fmt.Errorf("line %d: a second document starts here; remove the ---", document.Line)
		case document.Content[0].Kind != yaml.MappingNode:
			return nil, fmt.Errorf("line %d: expected keys such as feeds: and accounts:", document.Content[0].Line) //nolint:revive,staticcheck // The colons are YAML.
		default:
			root = document.Content[0]
		}
	}
}

// pastedFaults are what copying from a page leaves, and the parser describes badly.
var pastedFaults = []struct {
	pattern *regexp.Regexp
	cure    string
}{
	{regexp.MustCompile("(?m)^```"), "remove the ``` lines around the text"},
	{regexp.MustCompile(`(?m)^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`(?m)(^ *|[:-])\x{a0}`), "there is a no-break space where a plain one belongs"},
}

func syntaxError(text []byte, err error) error {
	for _, fault := range pastedFaults {
		if at := fault.pattern.FindIndex(text); at != nil {
			return fmt.Errorf("line %d: %s (%w)", 1+bytes.Count(text[:at[0]], []byte("\n")), fault.cure, err)
		}
	}
	return errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
}

var variable = regexp.MustCompile(`\$?\$\{([A-Za-z_][A-Za-z0-9_]*)\}`)

// prepare fills in ${NAME}, and keeps every value as the text that was typed, so
// that a password such as 007 or 1e3 is not taken for a number.
func prepare(node *yaml.Node, lookup func(string) (string, bool), report func(line int, problem string)) {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" && node.Tag != "!!merge" {
		node.Tag = "!!str"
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
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.MappingNode {
			report(child.Line, "put text that starts with {{ in quotes")
		}
		prepare(child, lookup, report)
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
