// Package assign applies a command line's KEY=VALUE arguments to an entry's fields.
package assign

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/feedwire/feedwire/shared/schema"
	"github.com/feedwire/feedwire/shared/yamltext"
)

// Help explains the forms to the user.
const Help = `Fields are those of the configuration file, with dots for nested ones:
  KEY=VALUE     set it; a list takes commas, and no value removes the field
  KEY@FILE      read it from a file
  KEY@env:NAME  read it from the environment
  KEY@-         read it from standard input, or ask for it without showing it
  KEY:=YAML     set it to YAML or JSON, such as include:='[{feed: blog, item: "42"}]'
Give secrets with @, which keeps them out of the process list and the shell's history.`

var form = regexp.MustCompile(`(?s)^([\w-]+(?:\.[\w.:-]*?)?)(:=|=|@)(.*)$`)

// Is reports whether an argument is an assignment, rather than an id or a URL.
func Is(argument string) bool { return form.MatchString(argument) }

// Editor changes the fields of one kind of entry.
type Editor struct {
	Schema *schema.Schema
	// Input returns the value of KEY@-.
	Input func(key string) ([]byte, error)
}

// Apply carries out each assignment in turn. Its errors quote no value, which may be secret.
func (e Editor) Apply(fields map[string]any, arguments []string) error {
	for i, argument := range arguments {
		parts := form.FindStringSubmatch(argument)
		if parts == nil {
			return fmt.Errorf("field %d is not written as KEY=VALUE; put a value that has spaces in quotes", i+1)
		}
		key := parts[1]
		field, path := schema.Find(e.Schema, key)
		if field == nil {
			return fmt.Errorf("%s: unknown key; --help lists the keys", key)
		}
		value, err := e.value(key, field, parts[2], parts[3])
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		set(fields, path, value)
	}
	return nil
}

// value leaves text as it is typed, for the server to convert as it does the file's.
func (e Editor) value(key string, field *schema.Schema, operator, text string) (_ any, err error) {
	switch operator {
	case ":=":
		return ParseYAML([]byte(text))
	case "@":
		if text, err = e.read(key, text); err != nil {
			return nil, err
		}
	}
	switch {
	case text == "":
		return removal(field), nil
	case schema.Is(schema.Element(field), "object"):
		return nil, fmt.Errorf("has keys of its own; set it as YAML with %s:=", key)
	case schema.Is(field, "array"):
		var list []any
		for word := range strings.SplitSeq(text, ",") {
			list = append(list, strings.TrimSpace(word))
		}
		return list, nil
	}
	return text, nil
}

// removal is an empty value for the fields that may be secret, since the server keeps a secret that is left out.
func removal(field *schema.Schema) any {
	switch {
	case schema.Is(field, "string") && field.Pattern == "":
		return ""
	case schema.Is(field, "object") && (field.Properties == nil || field.Properties["password"] != nil):
		return map[string]any{}
	}
	return nil
}

func (e Editor) read(key, source string) (text string, err error) {
	var data []byte
	if name, fromEnvironment := strings.CutPrefix(source, "env:"); fromEnvironment {
		data = []byte(os.Getenv(name))
	} else if source == "-" {
		data, err = e.Input(key)
	} else {
		data, err = os.ReadFile(source)
	}
	if text = strings.TrimRight(string(data), "\r\n"); err == nil && text == "" {
		err = fmt.Errorf("@%s gave no value; to remove the field, write %s=", source, key)
	}
	return text, err
}

func set(fields map[string]any, path []string, value any) {
	for _, key := range path[:len(path)-1] {
		inner, _ := fields[key].(map[string]any)
		if inner == nil {
			inner = map[string]any{}
			fields[key] = inner
		}
		fields = inner
	}
	if last := path[len(path)-1]; value == nil {
		delete(fields, last)
	} else {
		fields[last] = value
	}
}

// ParseYAML reads YAML or JSON. As in the configuration file, a value such as 007 stays text.
func ParseYAML(text []byte) (value any, err error) {
	root, err := yamltext.Parse(text)
	if root != nil {
		err = root.Decode(&value)
	}
	return value, err
}
