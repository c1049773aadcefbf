// Package prose holds a rendered template as spans that remember who wrote
// them, so that the feed's words can be escaped and shortened while the
// operator's words and every link stay as they are.
package prose

import "strings"

// Kind says where a span came from.
type Kind byte

// The kinds of span. All but Own come from the feed.
const (
	Own  Kind = 'o' // The operator's words and markup.
	Text Kind = 't'
	Link Kind = 'l' // A URL, or a part of one.
	Tags Kind = '#' // Hashtags that the operator asked for.
	JSON Kind = 'j' // A JSON value, which is text anywhere but in a JSON body.
)

// Span is a stretch of text of one kind, not yet escaped.
type Span struct {
	Kind Kind
	Text string
}

// Spans is a whole post.
type Spans []Span

// String joins the spans with no escaping, and without surrounding space.
func (s Spans) String() string {
	var all strings.Builder
	for _, span := range s {
		all.WriteString(span.Text)
	}
	return strings.TrimSpace(all.String())
}

// Own returns only what the operator wrote, with a space in place of the rest.
func (s Spans) Own() string {
	var own strings.Builder
	for _, span := range s {
		if span.Kind == Own {
			own.WriteString(span.Text)
		} else if span.Text != "" {
			own.WriteByte(' ')
		}
	}
	return own.String()
}
