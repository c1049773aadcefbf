package site

import (
	"net/url"
	"path"
	"slices"
	"time"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/page"
)

const robotsKept = 24 * time.Hour

// robots is the last robots.txt that was read.
type robots struct {
	Rules  page.Robots    `cbor:"1,keyasint"`
	Origin string         `cbor:"2,keyasint"`
	Read   schedule.Stamp `cbor:"3,keyasint"`
}

// RobotsDue returns the address of robots.txt if it must be read before anything else is, and otherwise "".
func (fr *Frontier) RobotsDue(notBefore, now time.Time) string {
	origin, read := originOf(fr.origin), fr.robots.Read.Time()
	if fr.robots.Origin == origin && !read.Before(notBefore) && now.Sub(read) < robotsKept {
		return ""
	}
	return origin + "/robots.txt"
}

// TakeRobots adopts the site's rules.
func (fr *Frontier) TakeRobots(rules page.Robots, now time.Time) {
	if old := fr.robots.Rules; fr.robots.Read != 0 && (!slices.Equal(old.Allow, rules.Allow) || !slices.Equal(old.Disallow, rules.Disallow)) {
		// Links that were passed over may be allowed now.
		fr.rebuild((*entry).forgetVersion)
	}
	fr.robots = robots{Rules: rules, Origin: originOf(fr.origin), Read: schedule.StampOf(now)}
	fr.Tx.Save(fr.prefix+robotsKey, &fr.robots)
	fr.findSitemaps(now)
}

// CrawlDelay returns how long the site wants between two requests.
func (fr *Frontier) CrawlDelay() time.Duration { return fr.robots.Rules.Delay }

func (fr *Frontier) findSitemaps(now time.Time) {
	if fr.Origin == "" || fr.feed.MaxDepth() == 0 {
		return
	}
	addresses := fr.robots.Rules.Sitemaps
	if len(addresses) == 0 {
		folder, _ := path.Split(pathOf(fr.scope.Start))
		addresses = []string{"/sitemap.xml", folder + "sitemap.xml"}
	}
	for _, address := range addresses {
		if target, err := fr.origin.Parse(address); err == nil {
			fr.findSitemap(target, &entry{Old: !fr.Walked}, now)
		}
	}
}

// HastenSitemaps has every sitemap read in this walk.
func (fr *Frontier) HastenSitemaps(now time.Time) {
	for _, e := range fr.entries(sitemapMark) {
		fr.hasten(e.key, e.entry, now)
	}
}

func (fr *Frontier) findSitemap(address *url.URL, from *entry, now time.Time) {
	target := page.Target(address)
	key := sitemapMark + target
	if page.SameSite(address, fr.origin) && from.Depth < maxSitemapDepth && fr.Counts[sitemap] < maxSitemaps && fr.load(key) == nil {
		fr.replace(key, nil, &entry{Target: target, Standing: sitemap, Depth: from.Depth + 1, Old: from.Old, Due: schedule.StampOf(now)})
		fr.enqueue(key, true)
	}
}
