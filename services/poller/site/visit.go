package site

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/page"
)

// Result is how the fetch of an address ended.
type Result uint8

// The results.
const (
	NotFetched Result = iota // The address stays due.
	Unmodified
	Read
	Textless // It has never had the text that is watched, so only its links count.
	Failed
	Missing // A 404 that may be a slip.
	Gone
	NoPage // A redirect, a file, or another address for a page.
	Copy   // A known page under another query.
	Barred
)

// ErrBarred is the error of a Barred visit.
var ErrBarred = errors.New("robots.txt does not allow this page to be fetched")

// Visit is one fetch of one address. Visits may be taken concurrently.
type Visit struct {
	Request fetch.Request
	Page    string // As the operator sees it.

	Result     Result
	Err        error
	Reading    page.Reading
	Locations  []page.Location
	RetryAfter time.Duration

	feed          *catalog.Feed
	key           string
	entry         *entry
	isStart       bool
	header        http.Header
	final         *url.URL
	answeredWhole bool
	redirect      *url.URL
	links         uint64 // The hash of those that were followed.
}

func (fr *Frontier) visit(key string, e *entry, now time.Time) *Visit {
	v := &Visit{Page: fr.shown(key), feed: fr.feed, key: key, entry: e, isStart: key == fr.scope.Start}
	v.Request = fr.feed.PageRequest(originOf(fr.origin) + e.Target)
	if v.isStart {
		v.Request.URL = fr.feed.URL
	}
	if !fr.robots.Rules.Allows(e.Target) {
		v.Result, v.Err = Barred, ErrBarred
	}
	if fr.Origin != "" && now.Sub(e.LastBody.Time()) < schedule.TrustValidators {
		fetch.AddValidators(v.Request.Header, e.ETag, e.LastModified)
	}
	// Any other redirect is a link, and must pass the same rules.
	origin, settled := fr.origin, fr.Origin != ""
	v.Request.Follow = func(to *url.URL) bool {
		if !page.SameSite(to, origin) {
			return !settled // The feed's own URL may lead to another host.
		}
		return e.Standing == sitemap || page.Key(page.Target(to)) == key
	}
	if e.Standing == sitemap {
		v.Request.MaxSize = page.MaxSitemapSize
	}
	return v
}

// Take reads the answer to the visit's request.
func (v *Visit) Take(resp *fetch.Response, err error, now time.Time) {
	if err == nil {
		v.header, v.answeredWhole = resp.Header, resp.Err() == nil
		v.final, err = url.Parse(resp.URL)
	}
	if v.Result, v.Err = Failed, err; err != nil {
		return
	}
	v.Err, v.RetryAfter = resp.Err(), fetch.RetryAfter(resp.Header, now)
	known := v.entry.Standing == watched
	switch status := resp.Status; {
	case status == http.StatusTooManyRequests:
		v.Result = NotFetched
	case status == http.StatusNotModified && v.entry.LastBody != 0:
		v.Result, v.Err = Unmodified, nil
	case resp.Location != nil:
		v.Result, v.Err, v.redirect, v.Reading.Links = NoPage, nil, resp.Location, []*url.URL{resp.Location}
	case status == http.StatusNotFound && known && !v.entry.Missed:
		v.Result = Missing
	case status == http.StatusNotFound, status == http.StatusGone:
		v.Result = Gone
	case status/100 == 4 && status != http.StatusRequestTimeout && !known:
		v.Result = NoPage
	case v.Err != nil:
	case v.entry.Standing == sitemap:
		v.readSitemap(resp.Body)
	default:
		v.readPage(resp)
	}
}

func (v *Visit) readSitemap(body []byte) {
	v.Reading.Hash = xxh3.Hash(body)
	if v.Reading.Hash == v.entry.Text && v.entry.LastBody != 0 {
		v.Result = Unmodified
		return
	}
	if v.Locations, v.Err = page.ParseSitemap(body, v.final); v.Err == nil {
		v.Result = Read
	} else if errors.Is(v.Err, page.ErrNoSitemap) {
		v.Result = NoPage
	}
}

func (v *Visit) readPage(resp *fetch.Response) {
	if v.Reading, v.Err = v.feed.ReadPage(resp.Body, resp.Source()); v.Err != nil {
		return
	}
	switch listed := slices.Contains(v.feed.Extensions, page.Extension(v.key)); {
	case v.entry.Standing == watched:
	case !v.Reading.IsHTML && !listed && !v.isStart:
		v.Result = NoPage
		return
	case v.defersToCanonical():
		v.Result, v.Reading.Links = NoPage, append(v.Reading.Links, v.Reading.Canonical)
		return
	}
	if v.Err = v.Reading.Fault; v.Err == nil {
		v.Result = Read
	} else if v.entry.Text == 0 && v.Reading.IsHTML {
		v.Result = Textless
	}
}

// defersToCanonical trusts a canonical link about the query only, since many sites give all their pages the same one.
func (v *Visit) defersToCanonical() bool {
	canonical := v.Reading.Canonical
	if canonical == nil || v.isStart || v.key == pathOf(v.key) || !page.SameSite(canonical, v.final) {
		return false
	}
	return page.Key(page.Target(canonical)) == pathOf(v.key)
}

// IsSitemap reports whether the address is a sitemap's.
func (v *Visit) IsSitemap() bool { return v.entry.Standing == sitemap }

// FailedAnew reports whether the visit failed and the one before did not.
func (v *Visit) FailedAnew() bool { return v.Result == Failed && v.entry.Failures == 0 }

// Obstacle returns why a walk cannot go on after a visit, or nil.
func (fr *Frontier) Obstacle(v *Visit) error {
	switch {
	case v.Result == NotFetched, v.Result == Failed && v.RetryAfter > 0:
		return v.Err
	case fr.Origin == "" && !fr.Walked && v.Result != Read && v.redirect == nil && !v.Reading.IsHTML:
		return cmp.Or(v.Err, errors.New("the URL leads to no page"))
	}
	return nil
}
