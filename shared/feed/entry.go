package feed

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/feedwire/feedwire/shared/feed/internal/jsonscan"
)

// Entry is an item as far as the differ needs it. The costly rest, such as
// sanitising, waits for Item, since most entries are never sent on.
type Entry struct {
	// Position is the entry's index among the document's item elements.
	// Discarded elements leave gaps.
	Position int

	GUID       string // Trimmed, and otherwise as written.
	URL        string // Absolute where a base is known.
	Title      string // Plain text.
	Enclosures []Enclosure

	// Only what the feed states: none of these stands in for another.
	Published, Modified, Expires time.Time

	// Withdrawn is set when the entry itself says that it is deleted.
	Withdrawn bool

	content, summary prose
	image            string
	categories       []string
	authors          []string
	inheritedAuthors []string // The feed's, for an entry that names none.
	extensions       extensions
	jsonExtensions   []jsonscan.Member
}

func (e *Entry) body() prose { return e.content.or(e.summary) }

// Text returns the entry's visible words on one line: those of its content, or else of its summary.
func (e *Entry) Text() string {
	if words := e.content.words(); words != "" {
		return words
	}
	return e.summary.words()
}

// Summary returns the publisher's summary or description as plain text.
func (e *Entry) Summary() string { return e.summary.plain() }

// Item returns the entry as users see it, without its ID.
func (e *Entry) Item() Item {
	content, firstPicture := e.body().sanitised(e.URL)
	x := e.extensions
	item := Item{
		GUID:       e.GUID,
		URL:        e.URL,
		Title:      e.Title,
		Summary:    e.Summary(),
		Content:    content,
		Authors:    e.authorNames(),
		Categories: distinct(slices.Concat(e.categories, x.labels("dc", "subject"))),
		Image:      cmp.Or(e.image, x.image(), e.enclosedPicture(), firstPicture),
		Enclosures: slices.Clone(e.Enclosures),
		Extensions: x.public(),
		Published:  e.Published,
		Modified:   e.Modified,
		Expires:    e.Expires,
	}
	if e.jsonExtensions != nil {
		item.Extensions = publicJSONExtensions(e.jsonExtensions)
	}
	return item
}

// inheritable keeps a list that every item repeats from multiplying a document's size.
func inheritable(names []string) []string {
	const maxNames, maxBytes = 20, 1024
	size := 0
	for i, name := range names {
		if size += len(name); i == maxNames || size > maxBytes {
			return names[:i]
		}
	}
	return names
}

func (e *Entry) authorNames() []string {
	x := e.extensions
	// An RSS author is often only a mailbox, so dc:creator comes first.
	for _, names := range [][]string{
		x.labels("dc", "creator"), e.authors, x.labels("atom", "author"), x.labels("itunes", "author"),
		inheritable(e.inheritedAuthors),
	} {
		if names = distinct(slices.Clone(names)); names != nil {
			return names
		}
	}
	return nil
}

func (e *Entry) enclosedPicture() string {
	for _, file := range e.Enclosures {
		if strings.HasPrefix(file.Type, "image/") {
			return file.URL
		}
	}
	return ""
}
