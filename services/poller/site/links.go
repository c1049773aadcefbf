package site

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/page"
)

const (
	maxSitemaps     = 1000
	maxSitemapDepth = 3
	// maxChain ends calendars and other endless series of queries.
	maxChain = 20
	// The frontier holds this many addresses, and two for each page that is allowed.
	spareEntries = 1000
)

// targetsOf keeps the links that stay on the site.
func (fr *Frontier) targetsOf(links []*url.URL) (targets []string) {
	for _, link := range links {
		if page.SameSite(link, fr.origin) {
			targets = append(targets, page.Target(link))
		}
	}
	return targets
}

// Follow adds the addresses that a visit led to, and reports whether any was not in line.
func (fr *Frontier) Follow(v *Visit, now time.Time) bool {
	if v.Result == NotFetched || v.Result == Copy {
		return false
	}
	before := len(fr.inLine)
	if fr.Origin == "" {
		fr.settle(v, now)
	}
	targets, depth := fr.targetsOf(v.Reading.Links), v.entry.Depth+1
	if v.Reading.IsHTML {
		if v.links = xxh3.HashString(strings.Join(slices.Sorted(slices.Values(targets)), " ")); v.links == v.entry.Links {
			targets = nil
		}
	} else if !v.entry.Redirected {
		depth-- // A redirect is no step deeper, though a series of them must end.
	}
	for _, target := range targets {
		fr.find(target, v, depth, now)
	}
	fr.takeSitemap(v, now)
	return len(fr.inLine) > before
}

// settle takes the site to be wherever the feed's URL led.
func (fr *Frontier) settle(v *Visit, now time.Time) {
	if v.redirect != nil {
		fr.origin = v.redirect
	} else if v.answeredWhole {
		fr.origin = v.final
	}
	if fr.Origin = originOf(fr.origin); fr.robots.Origin == fr.Origin {
		fr.findSitemaps(now)
	}
}

// find takes note of an address that a visit led to.
func (fr *Frontier) find(target string, from *Visit, depth int, now time.Time) {
	key := page.Key(target)
	if least, met := fr.met[key]; met && least <= depth || depth > fr.feed.MaxDepth() {
		return
	}
	if !fr.scope.Admits(target) || !fr.robots.Rules.Allows(target) {
		return
	}
	e := fr.load(key)
	if e == nil {
		e = &entry{Target: target, Depth: depth, Old: from.entry.Old || !fr.Walked, Due: schedule.StampOf(now)}
		if e.Redirected = from.redirect != nil; pathOf(key) == pathOf(from.key) {
			e.Chain = from.entry.Chain + 1
		}
		if e.Chain <= maxChain && fr.hasRoom() {
			fr.met[key] = depth
			fr.replace(key, nil, e)
			fr.enqueue(key, true)
		}
		return
	}
	fr.met[key] = depth
	e = fr.update(key, e, func(e *entry) {
		if depth < e.Depth {
			e.Depth = depth
			e.forgetVersion() // Its links may have been too deep.
		}
	})
	if e.Standing == absent && !fr.inLine[key] {
		fr.hasten(key, e, now)
	}
}

func (fr *Frontier) hasRoom() bool {
	entries := 0
	for _, count := range fr.Counts {
		entries += count
	}
	return entries < 2*fr.feed.PageLimit()+spareEntries
}

// takeSitemap adds what a sitemap lists, and hastens the pages whose dates have moved.
func (fr *Frontier) takeSitemap(v *Visit, now time.Time) {
	for _, location := range v.Locations {
		if location.IsSitemap {
			fr.findSitemap(location.URL, v.entry, now)
		} else if page.SameSite(location.URL, fr.origin) {
			target := page.Target(location.URL)
			fr.find(target, v, 1, now)
			fr.takeDate(page.Key(target), location.Modified, now)
		}
	}
}

// takeDate believes a sitemap only until it is wrong, since many date every page anew whenever they are made.
func (fr *Frontier) takeDate(key string, modified, now time.Time) {
	was := fr.load(key)
	if was == nil || modified.IsZero() || modified.Unix() == was.Listed {
		return
	}
	moved := was.Listed != 0 && was.Standing == watched
	is := fr.update(key, was, func(e *entry) { e.Listed, e.Doubted = modified.Unix(), e.Doubted || moved })
	if moved && !was.Doubted {
		fr.hasten(key, is, now)
	}
}
