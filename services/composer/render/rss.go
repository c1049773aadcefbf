package render

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/feedwire/feedwire/services/composer/edition"
	"github.com/feedwire/feedwire/shared/feed"
)

func rss(e *edition.Edition, self string) []byte {
	var w xmlWriter
	w.root("rss", []string{"atom", "content", "dc", "itunes", "media", "podcast"}, "version", "2.0")
	w.open("channel")
	w.text("title", e.Title)
	w.text("link", e.Link)
	w.text("description", cmp.Or(e.Description, e.Title))
	w.text("language", e.Language)
	w.text("lastBuildDate", e.Changed.Format(time.RFC1123Z))
	w.text("generator", "feedwire")
	w.pointer("atom:link", "href", self, "rel", "self", "type", "application/rss+xml")
	w.text("podcast:guid", e.GUID)
	if e.Image != "" {
		w.open("image")
		w.text("url", e.Image)
		w.text("title", e.Title)
		w.text("link", e.Link)
		w.close("image")
	}
	if e.Podcast {
		w.show(e)
	} else {
		w.text("dc:creator", e.Author)
		w.text("category", strings.Join(e.Category, "/"))
	}
	for i := range e.Entries {
		w.item(&e.Entries[i], e.Podcast)
	}
	w.close("channel")
	w.close("rss")
	return w.Bytes()
}

func (w *xmlWriter) show(e *edition.Edition) {
	w.text("itunes:author", e.Author)
	w.pointer("itunes:image", "href", e.Image)
	w.text("itunes:explicit", strconv.FormatBool(e.Explicit))
	for _, name := range e.Category {
		w.open("itunes:category", "text", name)
	}
	for range e.Category {
		w.close("itunes:category")
	}
	if e.Key != "" { // Keeps a private show out of the directories.
		w.text("itunes:block", "Yes")
		w.text("podcast:locked", "yes")
	}
}

func (w *xmlWriter) item(entry *edition.Entry, podcast bool) {
	w.open("item")
	description := descriptionOf(entry, podcast)
	if entry.Title == "" && description == "" { // RSS needs one of them.
		description = asHTML(cmp.Or(entry.URL, entry.SourceTitle, entry.Feed))
	}
	w.text("title", entry.Title)
	w.text("link", entry.URL)
	w.text("guid", entry.GUID, "isPermaLink", "false")
	w.text("pubDate", entry.Published.Format(time.RFC1123Z))
	if !entry.Modified.IsZero() {
		w.text("atom:updated", entry.Modified.Format(time.RFC3339Nano))
	}
	w.text("description", description)
	if entry.Content != description {
		w.text("content:encoded", entry.Content)
	}
	for _, name := range entry.Authors {
		w.text("dc:creator", name)
	}
	for _, name := range entry.Categories {
		w.text("category", name)
	}
	file := entry.Enclosure()
	w.pointer("enclosure", "url", file.URL, "length", strconv.FormatInt(file.Length, 10), "type", cmp.Or(file.Type, unknownType))
	w.entryTags(entry)
	w.close("item")
}

const unknownType = "application/octet-stream"

// descriptionOf returns HTML: the content where that is all the source said, or else the summary.
func descriptionOf(entry *edition.Entry, podcast bool) string {
	fits := func(html string) bool { return !podcast || len(html) <= edition.MaxPodcastDescription }
	plain := feed.PlainText(entry.Content)
	if entry.Content != "" && (entry.Summary == "" || entry.Summary == plain) && fits(entry.Content) {
		return entry.Content
	}
	text := cmp.Or(entry.Summary, plain)
	html := asHTML(text)
	for keep := edition.MaxPodcastDescription; !fits(html); keep = keep * 9 / 10 {
		html = asHTML(strings.ToValidUTF8(text[:min(keep, len(text))], "")) + "…"
	}
	return html
}
