// Package schema derives JSON Schemas from the Go types, for the configuration
// file, the API's description and the command line.
package schema

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/feedwire/feedwire/shared/catalog"
)

// Schema is a JSON Schema of draft 2020-12.
type Schema = jsonschema.Schema

var special = &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*Schema{
	reflect.TypeFor[catalog.Meta]():     {Type: "object"},
	reflect.TypeFor[catalog.Duration](): {Type: "string", Pattern: `^(0|([0-9]+(\.[0-9]+)? *(ms|[smhdw]) *)+)$`},
	reflect.TypeFor[time.Time]():        {Type: "string", Format: "date-time"},
}}

// Of describes how a type is encoded. It panics on one that JSON cannot hold.
func Of[T any]() *Schema {
	s, err := jsonschema.For[T](special)
	if err != nil {
		panic(err)
	}
	return s
}

var entries = map[catalog.Kind]func() *Schema{
	catalog.KindSettings:    Of[catalog.Settings],
	catalog.KindFeeds:       Of[catalog.Feed],
	catalog.KindAccounts:    Of[catalog.Account],
	catalog.KindAutomations: Of[catalog.Automation],
	catalog.KindOutputs:     Of[catalog.Output],
}

// Entry describes the fields of a kind of entry.
func Entry(kind catalog.Kind, accountTypes []catalog.AccountType) *Schema {
	s := entries[kind]()
	for path, note := range notes[kind] {
		field, _ := Find(s, path)
		field.Description = note.help
		for _, choice := range note.choices {
			Element(field).Enum = append(Element(field).Enum, choice)
		}
	}
	if kind == catalog.KindAccounts {
		addAccountSettings(s, accountTypes)
	}
	return s
}

// addAccountSettings puts every network's settings beside the other fields, as they are written.
func addAccountSettings(s *Schema, accountTypes []catalog.AccountType) {
	const catchAll = "Settings"
	isCatchAll := func(name string) bool { return name == catchAll }
	delete(s.Properties, catchAll)
	s.Required, s.PropertyOrder = slices.DeleteFunc(s.Required, isCatchAll), slices.DeleteFunc(s.PropertyOrder, isCatchAll)
	for _, t := range accountTypes {
		s.Properties["type"].Enum = append(s.Properties["type"].Enum, t.Type)
		for _, field := range t.Fields {
			if shared := s.Properties[field.Name]; shared != nil {
				shared.Description += ", " + t.Type
			} else {
				s.Properties[field.Name] = &Schema{Type: "string", Description: "For " + t.Type}
			}
		}
	}
}

// Is reports whether a schema allows a type, such as "array".
func Is(s *Schema, name string) bool { return s.Type == name || slices.Contains(s.Types, name) }

// Element returns the schema of a list's items, or s itself if it is no list.
func Element(s *Schema) *Schema {
	if s.Items != nil {
		return s.Items
	}
	return s
}

// Find returns the field at a dotted path, and the keys that lead to it, or nil.
// The key of a map may itself have dots, as in network.hosts.example.org.spacing.
func Find(s *Schema, path string) (field *Schema, keys []string) {
	if s.Properties == nil && s.AdditionalProperties != nil {
		dot := strings.LastIndexByte(path, '.')
		if field := s.AdditionalProperties.Properties[path[dot+1:]]; field != nil && dot > 0 {
			return field, []string{path[:dot], path[dot+1:]}
		}
		return s.AdditionalProperties, []string{path}
	}
	key, rest, nested := strings.Cut(path, ".")
	if field = s.Properties[key]; field != nil && nested {
		field, keys = Find(field, rest)
	}
	return field, append([]string{key}, keys...)
}

// Walk visits a schema's fields, however deep, each before those inside it. The items of a list have its path.
func Walk(s *Schema, visit func(path string, field *Schema)) { walk(s, "", visit) }

func walk(s *Schema, path string, visit func(string, *Schema)) {
	enter := func(path string, inner *Schema) {
		visit(path, inner)
		walk(inner, path, visit)
	}
	switch {
	case s.Items != nil:
		enter(path, s.Items)
	case s.Properties == nil && s.AdditionalProperties != nil:
		enter(path+".NAME", s.AdditionalProperties)
	}
	for name, inner := range s.Properties {
		enter(strings.TrimPrefix(path+"."+name, "."), inner)
	}
}
