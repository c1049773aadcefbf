package web

import (
	"fmt"
	"slices"
	"strings"
)

// control is how a field is typed in.
type control string

const (
	line       control = ""
	secretLine control = "secret" // Left empty, it keeps what is saved.
	code       control = "code"   // One line of an expression.
	area       control = "area"
	toggle     control = "toggle"
	choice     control = "choice"
	checks     control = "checks"
	words      control = "words"   // A list, with spaces or commas between.
	lines      control = "lines"   // A list, one on each line.
	headers    control = "headers" // Secret, one on each line.
	picks      control = "picks"   // A feed and an item on each line.
	upload     control = "upload"
	fixed      control = "fixed" // Shown, and not changed.
)

// field edits one key of an entry.
type field struct {
	Name     string // As in the API, with dots for nested keys.
	Label    string
	Help     string
	Example  string
	Control  control
	Options  []option
	Required bool
}

type option struct{ Value, Label, Note string }

// section is a group of fields.
type section struct {
	Title  string
	Help   string
	Folded bool // Until one of its fields has a value or a problem.
	Fields []field
}

// show turns an entry's value into what the control holds.
func (f field) show(value any) []string {
	if texts, ok := value.([]string); ok {
		return texts
	}
	list, isList := value.([]any)
	if !isList {
		if value == nil || value == false && f.Control == toggle {
			return nil
		}
		return []string{fmt.Sprint(value)}
	}
	texts := make([]string, len(list))
	for i, element := range list {
		texts[i] = fmt.Sprint(element)
		if pick, isPick := element.(map[string]any); isPick {
			texts[i] = fmt.Sprint(pick["feed"], " ", pick["item"])
		}
	}
	switch f.Control {
	case words:
		return []string{strings.Join(texts, ", ")}
	case lines, picks:
		return []string{strings.Join(texts, "\n")}
	}
	return texts
}

// read is the reverse of show. It returns nil for a key that is to be left out.
func (f field) read(typed []string) any {
	if f.Control == checks {
		return append([]string{}, typed...) // None ticked is not the same as the default.
	}
	text := strings.ReplaceAll(strings.Join(typed, " "), "\r\n", "\n")
	if strings.TrimSpace(text) == "" {
		return nil
	}
	switch f.Control {
	case area, secretLine:
		return text
	case words:
		return strings.Fields(strings.ReplaceAll(text, ",", " "))
	case lines:
		return nonEmptyLines(text)
	case picks:
		var list []any
		for _, pick := range nonEmptyLines(text) {
			feed, item, _ := strings.Cut(pick, " ")
			list = append(list, map[string]any{"feed": feed, "item": strings.TrimSpace(item)})
		}
		return list
	case headers:
		byName := map[string]any{}
		for _, header := range nonEmptyLines(text) {
			name, value, _ := strings.Cut(header, ":")
			byName[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
		return byName
	}
	return strings.TrimSpace(text)
}

func nonEmptyLines(text string) []string {
	all := strings.Split(text, "\n")
	for i := range all {
		all[i] = strings.TrimSpace(all[i])
	}
	return slices.DeleteFunc(all, func(line string) bool { return line == "" })
}

func valueAt(entry map[string]any, name string) any {
	outer, inner, nested := strings.Cut(name, ".")
	if !nested {
		return entry[name]
	}
	within, _ := entry[outer].(map[string]any)
	return valueAt(within, inner)
}

// setValue stores a value, or with nil removes it and any group that this empties.
func setValue(entry map[string]any, name string, value any) {
	if outer, inner, nested := strings.Cut(name, "."); nested {
		within, _ := entry[outer].(map[string]any)
		if within == nil {
			within = map[string]any{}
		}
		setValue(within, inner, value)
		if name, value = outer, nil; len(within) > 0 {
			value = within
		}
	}
	if value == nil {
		delete(entry, name)
	} else {
		entry[name] = value
	}
}
