// Package site keeps the frontier of a watched site: which addresses it has, when
// each is due, and what a fetch of one means. It does no I/O and reads no clock.
//
// All of it can be learnt again. The differ has the record of which pages exist.
package site

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/page"
	"github.com/feedwire/feedwire/shared/store"
)

// The keys under a site's prefix:
//
//	s            the summary
//	r            robots.txt
//	e/KEY        an entry
//	d/TIME/KEY   an entry that is due then, with its rank
//	c/HASH       the page that has some text at some path
const (
	summaryKey  = "s"
	robotsKey   = "r"
	entryPrefix = "e/"
	duePrefix   = "d/"
	copyPrefix  = "c/"

	// sitemapMark begins a sitemap's key. A page's begins with a slash.
	sitemapMark = "#"
)

func prefixOf(feedID string) string { return "site/" + feedID + "/" }

// Forget drops a site's frontier.
func Forget(tx *store.Tx, feedID string) {
	if _, exists := tx.Get(prefixOf(feedID) + summaryKey); exists {
		tx.DeletePrefix(prefixOf(feedID))
	}
}

type standing uint8

const (
	unread  standing = iota
	watched          // A page, whether or not its last fetch worked.
	absent           // Missing, moved or not a page. It is looked at now and then.
	leftOut          // For max_pages.
	sitemap
	standings
)

// entry is one address.
type entry struct {
	Target   string   `cbor:"1,keyasint"`
	Standing standing `cbor:"2,keyasint,omitempty"`
	Depth    int      `cbor:"3,keyasint,omitempty"`
	Chain    int      `cbor:"4,keyasint,omitempty"` // Links in a row that led here by changing only the query.
	Old      bool     `cbor:"5,keyasint,omitempty"` // The first walk found it, and it has not been read since.
	// Redirected says that a redirect led here, rather than a link.
	Redirected bool `cbor:"18,keyasint,omitempty"`

	Due  schedule.Stamp `cbor:"6,keyasint,omitempty"`
	Pace schedule.Pace  `cbor:"7,keyasint,omitzero"`

	// The last version that the differ committed.
	ETag         string         `cbor:"8,keyasint,omitempty"`
	LastModified string         `cbor:"9,keyasint,omitempty"`
	LastBody     schedule.Stamp `cbor:"10,keyasint,omitempty"` // Zero if the differ must hear of the next, whatever it is.
	Text         uint64         `cbor:"11,keyasint,omitempty"`
	Links        uint64         `cbor:"12,keyasint,omitempty"`

	Failures    int            `cbor:"13,keyasint,omitempty"`
	Missed      bool           `cbor:"14,keyasint,omitempty"` // The last answer was 404.
	AbsentSince schedule.Stamp `cbor:"15,keyasint,omitempty"`

	// Listed is its date in a sitemap. That is Doubted once it has moved, until a change bears it out.
	Listed  int64 `cbor:"16,keyasint,omitempty"`
	Doubted bool  `cbor:"17,keyasint,omitempty"`
}

func (e *entry) forgetVersion() { e.ETag, e.LastModified, e.LastBody, e.Links = "", "", 0, 0 }

// Summary is what is known of a site as a whole.
type Summary struct {
	Created   int64  `cbor:"1,keyasint"` // The feed's, to tell it from an earlier one with its id.
	Rules     uint64 `cbor:"2,keyasint,omitempty"`
	Selection uint64 `cbor:"12,keyasint,omitempty"`
	Terms     uint64 `cbor:"3,keyasint,omitempty"`
	Origin    string `cbor:"4,keyasint,omitempty"` // Where the feed's URL led, once it has been read.
	Walked    bool   `cbor:"5,keyasint,omitempty"`
	// Unsettled is set during a walk. Found at the start of one, it means that a crash may have lost or torn some keys.
	Unsettled bool `cbor:"6,keyasint,omitempty"`

	Counts    [standings]int `cbor:"7,keyasint"`
	WithText  int            `cbor:"11,keyasint,omitempty"` // Watched pages whose last fetch gave text.
	Failing   int            `cbor:"8,keyasint,omitempty"`
	LastError string         `cbor:"9,keyasint,omitempty"`
	FirstDue  schedule.Stamp `cbor:"10,keyasint,omitempty"` // Nothing is due earlier, so scans skip the deleted keys there.
}

// SummaryOf returns a site's summary, which is zero before its first walk begins.
func SummaryOf(tx *store.Tx, f *catalog.Feed) (s Summary) {
	if !tx.Load(prefixOf(f.ID)+summaryKey, &s) || s.Created != f.Created.UnixNano() {
		return Summary{}
	}
	return s
}

// Pages returns how many pages are watched, yet to be fetched, and left out for max_pages.
func (s *Summary) Pages() (int, int, int) {
	return s.Counts[watched], s.Counts[unread], s.Counts[leftOut]
}

// RulesOf tells apart the settings that decide which text of which pages is watched.
func RulesOf(f *catalog.Feed) uint64 {
	return xxh3.HashString(fmt.Sprintf("%d %q %d %d", f.Selection().Hash(), f.Scope(), f.MaxDepth(), f.PageLimit()))
}

// TermsHash tells apart the settings that decide when pages are due.
func TermsHash(terms schedule.Terms) uint64 {
	return xxh3.HashString(fmt.Sprint(terms.Default, terms.Min, terms.Max, terms.Every))
}

// Frontier is one walk's view of a site.
type Frontier struct {
	Summary
	Tx *store.Tx // Changes collect here. The caller commits and replaces it after each Checkpoint.

	feed   *catalog.Feed
	prefix string
	terms  schedule.Terms
	scope  page.Scope
	origin *url.URL
	robots robots

	sitemaps, unread, due []string        // The keys in line, in the order in which these go.
	inLine                map[string]bool // Those too that have left it: nothing is fetched twice in one walk.
	met                   map[string]int  // The least depth at which this walk has met a link.
}

// Open begins a walk.
func Open(tx *store.Tx, f *catalog.Feed, terms schedule.Terms) *Frontier {
	fr := &Frontier{
		Summary: SummaryOf(tx, f), Tx: tx, feed: f, prefix: prefixOf(f.ID), terms: terms, scope: f.Scope(),
		inLine: map[string]bool{}, met: map[string]int{},
	}
	if fr.Created == 0 {
		Forget(tx, f.ID)
		fr.Created, fr.Unsettled = f.Created.UnixNano(), true
	}
	tx.Load(fr.prefix+robotsKey, &fr.robots)
	var err error
	fr.origin, err = fetch.ParseURL(cmp.Or(fr.Origin, f.URL))
	tx.Fail(err)
	return fr
}

// Checkpoint adds the summary to Tx.
func (fr *Frontier) Checkpoint() { fr.Tx.Save(fr.prefix+summaryKey, &fr.Summary) }

func originOf(address *url.URL) string { return address.Scheme + "://" + address.Host }

func (fr *Frontier) load(key string) (e *entry) {
	fr.Tx.Load(fr.prefix+entryPrefix+key, &e)
	return e
}

// replace keeps the counts and indexes in step with an entry. Either version may be nil.
func (fr *Frontier) replace(key string, was, is *entry) {
	if was != nil {
		fr.count(was, -1)
		if was.Due != 0 {
			fr.Tx.Delete(fr.dueKey(was.Due, key))
		}
		if was.Text != 0 && (is == nil || is.Text != was.Text) {
			fr.Tx.Delete(fr.copyKey(key, was.Text))
		}
	}
	if is == nil {
		fr.Tx.Delete(fr.prefix + entryPrefix + key)
		return
	}
	fr.count(is, 1)
	fr.Tx.Save(fr.prefix+entryPrefix+key, is)
	if is.Due != 0 {
		fr.FirstDue = min(fr.FirstDue, is.Due)
		fr.Tx.Save(fr.dueKey(is.Due, key), fr.rank(is))
	}
}

func (fr *Frontier) count(e *entry, by int) {
	switch fr.Counts[e.Standing] += by; {
	case e.Standing != watched:
	case e.Failures > 0:
		fr.Failing += by
	case e.Text != 0:
		fr.WithText += by
	}
}

// update changes an entry that exists.
func (fr *Frontier) update(key string, was *entry, change func(*entry)) *entry {
	is := *was
	if change(&is); is != *was {
		fr.replace(key, was, &is)
	}
	return &is
}

func (fr *Frontier) copyKey(key string, text uint64) string {
	return fmt.Sprintf("%s%s%016x", fr.prefix, copyPrefix, xxh3.HashStringSeed(pathOf(key), text))
}

func pathOf(key string) string {
	path, _, _ := strings.Cut(key, "?")
	return path
}

func dueAfter(now time.Time, wait time.Duration) schedule.Stamp {
	return schedule.StampOf(now.Add(wait))
}
