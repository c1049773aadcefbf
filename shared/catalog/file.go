package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/feedwire/feedwire/shared/yamltext"
)

// maxProblems is how many of a file's faults are reported at once.
const maxProblems = 20

// File is a valid configuration file.
type File struct {
	Entries []Entry

	name     string
	lines    map[Ref]int
	nodes    map[Ref]*yaml.Node // Of all but feeds, which are many, and whose nodes are far larger than they are.
	problems []error
}

// LoadFile reads and checks a configuration file. Each fault is reported with its line.
func LoadFile(path string, rules Rules) (*File, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the configuration: %w", err)
	}
	return ReadFile(path, text, os.LookupEnv, rules)
}

// ReadFile is LoadFile for any text and environment.
func ReadFile(name string, text []byte, lookup func(string) (string, bool), rules Rules) (*File, error) {
	f := &File{name: name, lines: map[Ref]int{}, nodes: map[Ref]*yaml.Node{}}
	root, err := yamltext.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if root == nil {
		return f, nil
	}
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s: line %d: expected keys such as feeds and accounts", name, root.Line)
	}
	// Each step would only repeat the faults of the one before.
	if expand(root, lookup, f.report); len(f.problems) == 0 {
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
		f.rejectAt(node, err)
		return
	}
	ref := entry.Ref()
	if first, defined := f.lines[ref]; defined {
		f.report(node.Line, fmt.Sprintf("%s is already defined on line %d", ref, first))
		return
	}
	entry.History().FromFile = true
	if f.Entries, f.lines[ref] = append(f.Entries, entry), node.Line; kind != KindFeeds {
		f.nodes[ref] = node
	}
}

func (f *File) checkReferences() {
	for _, entry := range f.Entries {
		for _, ref := range entry.references() {
			if !f.defines(ref.to) {
				f.reject(entry.Ref(), invalid(ref.field, "there is no %s in this file", ref.to))
			}
		}
		if o, isOutput := entry.(*Output); isOutput {
			if err := o.checkPrivacy(f.sourcesOf(o)); err != nil {
				f.reject(o.Ref(), err)
			}
		}
	}
}

func (f *File) sourcesOf(o *Output) (sources []*Feed) {
	isSource := o.drawsOn()
	for _, entry := range f.Entries {
		if isSource(entry) {
			sources = append(sources, entry.(*Feed))
		}
	}
	return sources
}

func (f *File) defines(ref Ref) bool { return f.lines[ref] > 0 }

func (f *File) reject(ref Ref, err error) {
	f.rejectAt(cmp.Or(f.nodes[ref], &yaml.Node{Line: f.lines[ref]}), err)
}

func (f *File) rejectAt(node *yaml.Node, err error) {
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
	for ref := range f.lines {
		if ref.Kind == kind {
			n++
		}
	}
	return n
}
