package feed

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mmcdole/gofeed/atom"
	"github.com/mmcdole/gofeed/rss"

	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

func (r *reader) readXML(text []byte) error {
	var o outline
	if err := o.findRoot(text); err != nil {
		return err
	}
	k, err := buildSkeleton(&o, r.base)
	if err != nil {
		return err
	}
	r.values, r.feed.Format = k.values, o.format
	r.feed.Language = markup.Decode(o.root.Attribute("xml:lang"))
	if o.format == formatRSS {
		channel, err := new(rss.Parser).Parse(bytes.NewReader(k.xml))
		if err != nil {
			return fmt.Errorf("reading RSS: %w", err)
		}
		r.readRSS(channel)
		return nil
	}
	parsed, err := new(atom.Parser).Parse(bytes.NewReader(k.xml))
	if err != nil {
		return fmt.Errorf("reading Atom: %w", err)
	}
	r.readAtom(parsed)
	return nil
}

// completeFeed adds what RSS and Atom both take from extensions.
func (r *reader) completeFeed(x extensions) {
	f := r.feed
	links := x.links()
	f.Link = cmp.Or(f.Link, links.page)
	f.Self, f.Hubs = links.self, links.hubs
	f.Title = cmp.Or(f.Title, x.first("dc", "title").label())
	f.Description = cmp.Or(f.Description, x.first("itunes", "summary").prose().plain())
	f.Language = cmp.Or(f.Language, x.text("dc", "language"))
	f.Author = cmp.Or(x.first("itunes", "author").label(), f.Author, x.first("dc", "creator").label())
	f.Image = cmp.Or(x.attribute("itunes", "image", "href").address(), f.Image)
	f.Hints.UpdatePeriod = updatePeriod(x.text("sy", "updatePeriod"), x.text("sy", "updateFrequency"))
	f.Hints.Finished = strings.EqualFold(x.text("itunes", "complete"), "yes")
	f.Tombstones = r.tombstones(x)
}

// completeEntry adds what RSS and Atom both take from extensions.
func (r *reader) completeEntry(e *Entry, x extensions) {
	e.extensions = x
	links := x.links()
	e.URL = cmp.Or(e.URL, links.page)
	e.Enclosures = distinctFiles(slices.Concat(e.Enclosures, links.files))
	if len(e.Enclosures) == 0 {
		e.Enclosures = distinctFiles(x.mediaFiles())
	}
	if e.Title == "" {
		e.Title = cmp.Or(x.first("dc", "title").label(), x.first("atom", "title").label(),
			x.first("itunes", "title").label(), x.mediaValue("title").label())
	}
	if e.content.isEmpty() {
		e.content = x.first("content", "encoded").prose().or(x.first("atom", "content").prose()).or(x.first("xhtml", "body").prose())
	}
	if e.summary.isEmpty() {
		e.summary = x.first("atom", "summary").prose().or(x.mediaValue("description").prose()).
			or(x.first("itunes", "summary").prose()).or(x.first("dc", "description").prose())
	}
	e.Published = r.date(x.text(itemPrefix, "pubDate"), x.text("atom", "published"), x.text("atom", "issued"),
		x.text("dc", "date"), x.text("dcterms", "issued"), x.text("dcterms", "created"), x.text("atom", "created"))
	r.readLifecycle(e, x)
}
