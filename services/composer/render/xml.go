package render

import (
	"bytes"
	"encoding/xml"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/feedwire/feedwire/services/composer/edition"
	"github.com/feedwire/feedwire/shared/feed"
)

const ownNamespace = "https://github.com/feedwire/feedwire/ns"

// xmlWriter escapes every value, and replaces the characters that XML forbids.
// Attributes are given as names and values in turn; an empty one is left out.
type xmlWriter struct{ bytes.Buffer }

func (w *xmlWriter) root(name string, prefixes []string, attributes ...string) {
	w.WriteString(xml.Header)
	for _, prefix := range prefixes {
		attributes = append(attributes, "xmlns:"+prefix, feed.Namespace(prefix))
	}
	w.open(name, append(attributes, "xmlns:feedwire", ownNamespace)...)
}

func (w *xmlWriter) tag(name string, attributes []string, end string) {
	w.WriteString("<" + name)
	for pair := range slices.Chunk(attributes, 2) {
		if pair[1] != "" {
			w.WriteString(" " + pair[0] + `="`)
			w.escape(pair[1])
			w.WriteByte('"')
		}
	}
	w.WriteString(end)
}

func (w *xmlWriter) escape(text string) { _ = xml.EscapeText(w, []byte(text)) } // A buffer cannot fail.

func (w *xmlWriter) open(name string, attributes ...string)  { w.tag(name, attributes, ">\n") }
func (w *xmlWriter) empty(name string, attributes ...string) { w.tag(name, attributes, "/>\n") }
func (w *xmlWriter) close(name string)                       { w.WriteString("</" + name + ">\n") }

// text writes an element, unless it has no text.
func (w *xmlWriter) text(name, text string, attributes ...string) {
	if text != "" {
		w.tag(name, attributes, ">")
		w.escape(text)
		w.close(name)
	}
}

// pointer writes an element whose first attribute is an address, unless that is empty.
func (w *xmlWriter) pointer(name string, attributes ...string) {
	if attributes[1] != "" {
		w.empty(name, attributes...)
	}
}

// entryTags writes what RSS and Atom have in common.
func (w *xmlWriter) entryTags(entry *edition.Entry) {
	if entry.Extensions["itunes"]["image"] == nil {
		w.pointer("media:thumbnail", "url", entry.Image)
	}
	for _, prefix := range slices.Sorted(maps.Keys(entry.Extensions)) {
		w.children(prefix, entry.Extensions[prefix])
	}
	if entry.Orphaned {
		w.text("feedwire:orphaned", "true")
	}
}

// plainName also keeps out other vocabularies, whose prefixes we have not declared.
var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]*$`)

func (w *xmlWriter) children(prefix string, fields map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if plainName.MatchString(name) {
			w.extension(prefix, name, fields[name])
		}
	}
}

// extension writes a value in the shape that feed.Extensions describes.
func (w *xmlWriter) extension(prefix, name string, value any) {
	switch value := value.(type) {
	case string:
		w.text(prefix+":"+name, value)
	case []any:
		for _, one := range value {
			w.extension(prefix, name, one)
		}
	case map[string]any:
		var attributes []string
		for _, key := range slices.Sorted(maps.Keys(value)) {
			attribute, isAttribute := strings.CutPrefix(key, feed.AttributeMark)
			text, _ := value[key].(string)
			if isAttribute && attribute != "xmlns" && plainName.MatchString(attribute) {
				attributes = append(attributes, attribute, text)
			}
		}
		text, _ := value[feed.TextKey].(string)
		w.tag(prefix+":"+name, attributes, ">")
		w.escape(text)
		w.children(prefix, value)
		w.close(prefix + ":" + name)
	}
}
