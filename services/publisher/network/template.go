package network

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"text/template"

	"github.com/feedwire/feedwire/services/publisher/network/prose"
	"github.com/feedwire/feedwire/shared/event"
)

// maxRendered bounds what a template's loops can make of one event.
const maxRendered = 4 * event.MaxSize

// Template is a Go template over an event's fields. It is safe for concurrent use.
type Template struct {
	parsed   *template.Template
	uses     map[string]bool // Top-level fields.
	branches bool
}

// ParseTemplate parses an automation's template, and refuses unknown fields.
func ParseTemplate(text string) (*Template, error) {
	return parseTemplate(text, event.Event{}.Fields())
}

// ParseBody parses the template of a request body, which also has the field
// text: the automation's rendered template.
func ParseBody(text string) (*Template, error) {
	known := event.Event{}.Fields()
	known["text"] = ""
	return parseTemplate(text, known)
}

func parseTemplate(text string, known map[string]any) (*Template, error) {
	parsed, err := template.New("").Funcs(functions).Parse(strings.ReplaceAll(text, spanMark, ""))
	if err != nil {
		return nil, templateError(err)
	}
	tree := templateTree{known: known, uses: map[string]bool{}}
	if parsed.Tree != nil {
		tree.prepare(parsed.Root, true)
	}
	if tree.err != nil {
		return nil, tree.err
	}
	return &Template{parsed: parsed, uses: tree.uses, branches: tree.branches}, nil
}

// Branches reports whether the template has an if, with or range.
func (t *Template) Branches() bool { return t.branches }

// Render runs the template for people to read, so content is plain text.
func (t *Template) Render(e event.Event) (prose.Spans, error) {
	fields := t.fields(e)
	if t.uses["content"] {
		fields["content"] = plain(e.Data.Item.Content)
	}
	return t.execute(fields)
}

// RenderData runs the template for a program to read, so content stays HTML.
func (t *Template) RenderData(e event.Event) (prose.Spans, error) {
	return t.execute(t.fields(e))
}

func (t *Template) fields(e event.Event) map[string]any {
	fields := e.Fields()
	// An absent key prints nothing whatever is asked of it; a nil one is an error.
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	if t.uses["text"] {
		fields["text"] = e.Data.Text
	}
	item := e.Data.Item
	if item.Title != "" || !t.uses["title"] && !t.uses["summary"] {
		return fields
	}
	// An untitled item's text stands in wherever the template would not show it otherwise.
	text := item.Summary
	if text == "" {
		text = string(plain(item.Content))
	}
	switch {
	case t.uses["content"] && item.Content != "":
	case t.uses["summary"]:
		fields["summary"] = text
	default:
		fields["title"] = text
	}
	return fields
}

func (t *Template) execute(fields map[string]any) (prose.Spans, error) {
	var out boundedText
	if err := t.parsed.Execute(&out, fields); err != nil {
		return nil, &PermanentError{Err: templateError(err)}
	}
	return splitSpans(out.text.String()), nil
}

type boundedText struct{ text strings.Builder }

func (b *boundedText) Write(more []byte) (int, error) {
	if b.text.Len()+len(more) > maxRendered {
		return 0, fmt.Errorf("the template makes more than %d bytes", maxRendered)
	}
	return b.text.Write(more)
}

var templateNoise = strings.NewReplacer("template: :", "line ", `executing "" `, "")

func templateError(err error) error {
	return errors.New(templateNoise.Replace(err.Error()))
}
