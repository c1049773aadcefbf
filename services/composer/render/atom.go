package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/feedwire/feedwire/services/composer/edition"
	"github.com/feedwire/feedwire/shared/feed"
)

func atom(e *edition.Edition, self string) []byte {
	var w xmlWriter
	w.root("feed", []string{"itunes", "media", "podcast"}, "xmlns", feed.Namespace("atom"), "xml:lang", e.Language)
	w.text("id", "urn:uuid:"+e.GUID)
	w.text("title", e.Title)
	w.text("subtitle", e.Description)
	w.text("updated", e.Changed.Format(time.RFC3339))
	w.text("generator", "feedwire")
	w.pointer("link", "href", e.Link, "rel", "alternate")
	w.pointer("link", "href", self, "rel", "self", "type", "application/atom+xml")
	w.text("logo", e.Image)
	w.pointer("category", "term", strings.Join(e.Category, "/"))
	w.author(cmp.Or(e.Author, e.Title))
	for i := range e.Entries {
		w.entry(&e.Entries[i])
	}
	w.close("feed")
	return w.Bytes()
}

func (w *xmlWriter) author(name string) {
	w.open("author")
	w.text("name", name)
	w.close("author")
}

func (w *xmlWriter) entry(entry *edition.Entry) {
	w.open("entry")
	w.text("id", entry.GUID)
	if w.text("title", entry.Title, "type", "text"); entry.Title == "" {
		w.empty("title")
	}
	w.pointer("link", "href", entry.URL, "rel", "alternate")
	w.text("published", entry.Published.Format(time.RFC3339Nano))
	w.text("updated", slices.MaxFunc([]time.Time{entry.Published, entry.Modified}, time.Time.Compare).Format(time.RFC3339Nano))
	w.text("summary", entry.Summary, "type", "text")
	if content := cmp.Or(entry.Content, asHTML(entry.Summary)); content != "" {
		w.text("content", content, "type", "html")
	} else if entry.URL == "" { // Atom needs one of them.
		w.empty("content")
	}
	for _, name := range entry.Authors {
		w.author(name)
	}
	for _, name := range entry.Categories {
		w.pointer("category", "term", name)
	}
	for _, file := range entry.Enclosures {
		length := ""
		if file.Length > 0 {
			length = strconv.FormatInt(file.Length, 10)
		}
		w.pointer("link", "href", file.URL, "rel", "enclosure", "type", file.Type, "length", length)
	}
	w.entryTags(entry)
	if entry.SourceTitle != "" {
		w.open("source")
		w.text("title", entry.SourceTitle)
		w.pointer("link", "href", entry.SourceLink, "rel", "alternate")
		w.close("source")
	}
	w.close("entry")
}
