package catalog

import (
	"context"
	"errors"
	"net/http"

	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/fetch"
)

// CheckFeed fetches and reads a prepared feed. If its URL is a web page that
// leads to a feed, f takes that feed's URL. A page, or a site's first page, gives a feed of one item.
func (c *Catalog) CheckFeed(ctx context.Context, f *Feed) (*feed.Feed, error) {
	if f.HasPages() {
		body, source, err := c.Fetcher().Document(ctx, f.PageRequest(f.URL))
		if err != nil {
			return nil, err
		}
		return f.CheckPage(body, source)
	}
	requested := map[string]string{} // By where its redirects ended.
	parsed, source, err := feed.Find(ctx, f.URL, func(ctx context.Context, address string) ([]byte, feed.Source, error) {
		body, source, err := c.Fetcher().Document(ctx, f.Request(address))
		requested[source.URL], source.IsSecret = address, f.IsSecret
		return body, source, err
	})
	if err != nil {
		return nil, err
	}
	found := requested[source.URL]
	if f.HasCredentials() && fetch.Host(found) != fetch.Host(f.URL) {
		return nil, errors.New("the page's feed is on " + fetch.Host(found) + ", which must not get this login unasked; give the feed's own address")
	}
	f.URL = found
	return parsed, nil
}

// CheckPage presents the watched part of the feed's own page as a feed of one item.
func (f *Feed) CheckPage(body []byte, source feed.Source) (*feed.Feed, error) {
	reading, err := f.ReadPage(body, source)
	if err != nil {
		return nil, err
	}
	// A site's selector may be meant for the pages that this one leads to.
	if reading.Fault != nil && (!f.IsSite() || len(reading.Links) == 0) {
		return nil, reading.Fault
	}
	parsed, err := reading.AsFeed()
	if err == nil && f.IsPage() {
		parsed.Hubs, parsed.Self = feed.PageHubs(body, source)
	}
	return parsed, err
}

// RateLimited reports whether a check failed only because the host wants fewer requests.
func RateLimited(err error) bool {
	status, ok := errors.AsType[*fetch.StatusError](err)
	return ok && status.Status == http.StatusTooManyRequests
}
