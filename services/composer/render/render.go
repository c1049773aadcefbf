// Package render writes an edition as RSS, Atom or JSON Feed.
package render

import (
	"html"
	"strings"

	"github.com/feedwire/feedwire/services/composer/edition"
)

// Format is one way to write an edition.
type Format struct {
	Name, Ending, MediaType string

	write func(e *edition.Edition, self string) []byte
}

// Formats lists them all.
var Formats = []Format{
	{"rss", ".xml", "application/rss+xml", rss},
	{"atom", ".atom", "application/atom+xml", atom},
	{"json", ".json", "application/feed+json", jsonFeed},
}

// Write returns the document.
func (f Format) Write(e *edition.Edition) []byte { return f.write(e, e.Self(f.Ending)) }

// asHTML is for the places where readers expect markup, so that text stays text.
func asHTML(text string) string { return strings.ReplaceAll(html.EscapeString(text), "\n", "<br>") }
