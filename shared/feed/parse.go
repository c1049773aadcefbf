package feed

import (
	"bytes"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/feedwire/feedwire/shared/feed/internal/dates"
	"github.com/feedwire/feedwire/shared/feed/internal/htmltext"
)

// Parse reads an RSS, Atom or JSON feed. A bad field or item is left out, and
// named by Warnings; an error means that the document as a whole is no feed.
// The result does not refer to body. Parse is safe for concurrent use.
func Parse(body []byte, src Source) (parsed *Feed, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			parsed, err = nil, fmt.Errorf("the parser failed on this feed: %v", cause)
		}
	}()
	if len(body) > MaxSize {
		return nil, errTooLarge
	}
	charset := charsetOf(body, src.ContentType)
	text, err := charset.decode(body)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errEmpty
	}
	r := &reader{feed: &Feed{}, base: baseOf(src)}
	if charset.unknown != "" {
		r.feed.note(fmt.Sprintf("the charset %q is unknown, so %s was used", excerpt(charset.unknown), charset.name), "")
	}
	if !utf8.Valid(text) {
		r.feed.note("some bytes are not valid UTF-8 and show as \ufffd: the feed should declare its real charset", "")
	}
	if isJSON(text) {
		err = r.readJSON(text)
	} else {
		err = r.readXML(text)
	}
	if err != nil {
		return nil, err
	}
	r.feed.Link = r.base.unlessFeed(r.feed.Link)
	return r.feed, nil
}

// ParseDate reads a date in any of the forms that feeds use, and returns it in UTC.
func ParseDate(text string) (time.Time, bool) { return dates.Parse(text) }

// PlainText returns the visible text of HTML, with lines broken only at block elements.
func PlainText(html string) string { return htmltext.Plain(html) }

// reader builds one Feed.
type reader struct {
	feed   *Feed
	base   base
	values values // XML only.
}

// add sets an entry aside if there is nothing in it to announce.
func (r *reader) add(entry *Entry) {
	entry.URL = r.base.unlessFeed(entry.URL)
	if entry.GUID == "" && entry.URL == "" && entry.Title == "" && len(entry.Enclosures) == 0 && entry.body().isEmpty() {
		r.feed.note("empty items are never announced", "")
		r.feed.blanks = append(r.feed.blanks, entry.Position)
		return
	}
	r.feed.Entries = append(r.feed.Entries, *entry)
}

// date returns the first of the candidates that can be read.
func (r *reader) date(candidates ...string) time.Time {
	for _, text := range candidates {
		if text == "" {
			continue
		}
		date, ok := dates.Parse(text)
		if !ok {
			r.feed.note("unreadable dates are ignored", text)
			continue
		}
		if doubt := dates.Doubt(text); doubt != "" {
			r.feed.note("some dates may be misread, since "+doubt, text)
		}
		return date
	}
	return time.Time{}
}
