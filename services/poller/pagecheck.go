package poller

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"runtime"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/services/poller/site"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/page"
)

// pagesState is the part of a feed's state that only pages and sites have.
type pagesState struct {
	Rules uint64 `cbor:"1,keyasint,omitempty"` // As of the last check.

	Text uint64 `cbor:"2,keyasint,omitempty"` // Of a single page, as the differ has it.

	Terms      uint64        `cbor:"3,keyasint,omitempty"`
	Unfinished bool          `cbor:"4,keyasint,omitempty"`
	Forecast   site.Forecast `cbor:"5,keyasint,omitzero"`
}

// outdated reports whether the settings have changed in a way that the next check must not wait for.
func (s *pagesState) outdated(f *catalog.Feed, terms schedule.Terms) bool {
	return f.HasPages() && s.Rules != site.RulesOf(f) || f.IsSite() && s.Terms != site.TermsHash(terms)
}

// readers bounds how many pages are in memory as trees.
var readers = make(chan struct{}, runtime.GOMAXPROCS(0))

func reading(read func()) {
	readers <- struct{}{}
	defer func() { <-readers }()
	read()
}

// digestPage is digest for the body of a single page.
func (c *check) digestPage(ctx context.Context, doc bus.Document) (outcome bus.Outcome, err error) {
	var read page.Reading
	reading(func() { read, err = c.feed.ReadPage(c.resp.Body, c.resp.Source()) })
	if err = cmp.Or(err, read.Fault); err != nil {
		return outcome, err
	}
	s := c.state
	if c.whole || read.Hash != s.Pages.Text {
		version := bus.PageVersion{Key: c.feed.Scope().Start, Page: read.Page, Start: true}
		version.Modified, _ = http.ParseTime(c.resp.Header.Get("Last-Modified"))
		doc.For = s.unserved(c.needs)
		doc.Pages = &bus.Pages{Versions: []bus.PageVersion{version}, Selection: c.feed.Selection().Hash(), Complete: true}
		if outcome, err = c.differ.diff(ctx, doc, len(c.resp.Body)); err == nil && outcome.Pages[0] == bus.PageHeld {
			err = errors.New("the version that is remembered was fetched later than now; is the clock right?")
		}
		if err != nil {
			c.forgetDocument() // We no longer know what the differ has.
			return outcome, err
		}
		s.Title = outcome.Title
	}
	outcome.SetHubs(feed.PageHubs(c.resp.Body, c.resp.Source()))
	c.read, s.Items, s.Pages = &outcome, 1, pagesState{Rules: site.RulesOf(c.feed), Text: read.Hash}
	c.adoptValidators(outcome)
	return outcome, nil
}
