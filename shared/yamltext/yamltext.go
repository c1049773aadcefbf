// Package yamltext reads YAML as people type it: every value stays the text that
// was written, and a common slip gets an error that says how to mend it.
package yamltext

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Parse returns the top node of a document, or nil if it is empty. Its errors quote no value.
func Parse(text []byte) (root *yaml.Node, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(text, err)
		}
		if err := keepAsText(&document); err != nil {
			return nil, err
		}
		switch {
		case len(document.Content) == 0 || document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, fmt.Errorf("line %d: a second document starts here; remove the ---", document.Line)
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

// YAML takes a password such as *word for a reference, and its error would repeat it.
var unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)' referenced`)

func syntaxError(text []byte, err error) error {
	lineAt := func(offset int) int { return 1 + bytes.Count(text[:max(offset, 0)], []byte("\n")) }
	if name := unknownAnchor.FindStringSubmatch(err.Error()); name != nil {
		return fmt.Errorf("line %d: no anchor has this name; put text that starts with * in quotes", lineAt(bytes.Index(text, []byte("*"+name[1]))))
	}
	for _, fault := range pastedFaults {
		if at := fault.pattern.FindIndex(text); at != nil {
			return fmt.Errorf("line %d: %s (%w)", lineAt(at[0]), fault.cure, err)
		}
	}
	return errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
}

// keepAsText keeps a password such as 007 from being taken for a number, and refuses text that YAML would swallow.
func keepAsText(node *yaml.Node) error {
	needsQuotes := func(line int, start string) error {
		return fmt.Errorf("line %d: put text that starts with %s in quotes", line, start)
	}
	switch {
	case node.Kind != yaml.ScalarNode, node.Tag == "!!merge":
	case node.Style&yaml.TaggedStyle != 0 && node.Tag != "!!str":
		return needsQuotes(node.Line, "!")
	case node.Anchor != "" && node.Tag == "!!null":
		return needsQuotes(node.Line, "&")
	case node.Tag != "!!null":
		node.Tag = "!!str"
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.MappingNode {
			return needsQuotes(child.Line, "{{")
		}
		if err := keepAsText(child); err != nil {
			return err
		}
	}
	return nil
}
