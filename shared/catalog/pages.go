package catalog

import (
	"net/http"
	"strings"

	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/page"
)

// Selection returns which part of each page is watched.
func (f *Feed) Selection() page.Selection {
	return page.Selection{Selector: f.Selector, Ignore: f.Ignore}
}

// StartTarget returns the page.Target of the feed's own URL.
func (f *Feed) StartTarget() string {
	address, err := fetch.ParseURL(f.URL)
	if err != nil {
		return "/" // It was checked when it was saved.
	}
	return page.Target(address)
}

// Scope returns which pages are watched.
func (f *Feed) Scope() page.Scope {
	return page.Scope{Start: page.Key(f.StartTarget()), Include: f.Include, Exclude: f.Exclude, Extensions: f.Extensions}
}

// PageRequest is Request for a web page.
func (f *Feed) PageRequest(address string) fetch.Request {
	req := f.Request(address)
	req.Header, req.MaxSize = http.Header{"Accept": {page.Accept}}, page.MaxSize
	return req
}

// HidesURLs reports whether the addresses of the pages would give a token away.
func (f *Feed) HidesURLs() bool { return f.IsSecret(f.URL) }

// ReadPage reads one of the feed's pages.
func (f *Feed) ReadPage(body []byte, source feed.Source) (page.Reading, error) {
	reading, err := page.Read(body, source, f.Selection())
	if f.HidesURLs() {
		if strings.Contains(source.URL, reading.Title) {
			reading.Title = fetch.Host(f.URL)
		}
		reading.URL, reading.Image = "", ""
	}
	return reading, err
}
