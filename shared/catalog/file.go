package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxProblems is how many of a file's faults are reported at once.
const maxProblems = 20

// File is a valid configuration file.
type File struct {
	Entries []Entry

	name     string
	nodes    map[Ref]*yaml.Node
	problems []error
}

// LoadFile reads and checks a configuration file. Each fault is reported with its line.
func LoadFile(path string, rules Rules) (*File, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("read the configuration: %w", err)
	}
	defer in.Close()
	return ReadFile(path, in, os.LookupEnv, rules)
}

// ReadFile is LoadFile for any text and environment.
func ReadFile(name string, in io.Reader, lookup func(string) (string, bool), rules Rules) (*File, error) {
	f := &File{name: name, nodes: map[Ref]*yaml.Node{}}
	root, err := readYAML(in)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if root == nil {
		return f, nil
	}
	// Each step would only repeat the faults of the one before.
	if prepare(root, lookup, f.report); len(f.problems) == 0 {
		f.readSections(root, rules)
	}
	if len(f.problems) == 0 {
		f.checkReferences()
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) readSections(root *yaml.Node, rules Rules) {
	settings := &yaml.Node{Kind: yaml.MappingNode, Line: root.Line}
	seen := map[string]int{}
	for pair := range slices.Chunk(root.Content, 2) {
		key, value := pair[0], cmp.Or(pair[1].Alias, pair[1])
		switch {
		case seen[key.Value] > 0:
			f.report(key.Line, fmt.Sprintf("%s is already given on line %d", key.Value, seen[key.Value]))
		case strings.HasPrefix(key.Value, "x-"): // A place for anchors.
		case !slices.Contains(Listed, Kind(key.Value)):
			settings.Content = append(settings.Content, pair...)
		case value.Kind == yaml.SequenceNode:
			for _, node := range value.Content {
				f.readEntry(Kind(key.Value), node, rules)
			}
		case value.Tag != "!!null":
			f.report(key.Line, key.Value+" needs a list, with a dash before each entry")
		}
		seen[key.Value] = key.Line
	}
	if len(settings.Content) > 0 {
		f.readEntry(KindSettings, settings, rules)
	}
}

func (f *File) readEntry(kind Kind, node *yaml.Node, rules Rules) {
	var fields any
	if err := node.Decode(&fields); err != nil {
		f.report(node.Line, strings.TrimPrefix(err.Error(), "yaml: unmarshal errors:\n  "))
		return
	}
	if _, isMap := fields.(map[string]any); !isMap {
		f.report(node.Line, fmt.Sprintf("each of %s needs keys, starting with an id", kind))
		return
	}
	entry, err := Decode(kind, fields)
	if err == nil {
		err = entry.validate(rules)
	}
	if err != nil {
		f.reject(node, err)
		return
	}
	if first := f.nodes[entry.Ref()]; first != nil {
		f.report(node.Line, fmt.Sprintf("%s is already defined on line %d", entry.Ref(), first.Line))
		return
	}
	entry.History().FromFile = true
	f.Entries, f.nodes[entry.Ref()] = append(f.Entries, entry), node
}

func (f *File) checkReferences() {
	for _, entry := range f.Entries {
		for _, ref := range entry.references() {
			if f.nodes[ref.to] == nil {
				f.reject(f.nodes[entry.Ref()], invalid(ref.field, "there is no %s in this file", ref.to))
			}
		}
		if o, isOutput := entry.(*Output); isOutput {
			if err := o.checkPrivacy(o.sourcesAmong(slices.Values(f.Entries))); err != nil {
				f.reject(f.nodes[o.Ref()], err)
			}
		}
	}
}

func (f *File) reject(node *yaml.Node, err error) {
	line := node.Line
	if field, ok := errors.AsType[*FieldError](err); ok {
		line = lineOf(node, field.Field)
	}
	f.report(line, err.Error())
}

func (f *File) report(line int, problem string) {
	f.problems = append(f.problems, fmt.Errorf("%s: line %d: %s", f.name, line, problem))
}

// err returns the faults reported so far, and forgets them.
func (f *File) err() error {
	problems := f.problems
	f.problems = nil
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems], fmt.Errorf("and %d more", more))
	}
	return errors.Join(problems...)
}

// Count returns how many entries of a kind the file defines.
func (f *File) Count(kind Kind) (n int) {
	for ref := range f.nodes {
		if ref.Kind == kind {
			n++
		}
	}
	return n
}
