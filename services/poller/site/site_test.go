package site

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/page"
	"github.com/feedwire/feedwire/shared/store"
)

// world walks a site of bodies by URL, on virtual time. A body that is a URL redirects there.
type world struct {
	t      *testing.T
	tx     *store.Tx
	feed   *catalog.Feed
	now    time.Time
	bodies map[string]string
}

func newWorld(t *testing.T, bodies map[string]string) *world {
	now := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
	f := &catalog.Feed{Meta: catalog.Meta{Created: now}, ID: "s", Kind: catalog.WatchSite, URL: "https://a.example/"}
	return &world{t, new(store.Memory).Begin(), f, now, bodies}
}

func (w *world) answer(req fetch.Request) *fetch.Response {
	body := w.bodies[req.URL]
	resp := &fetch.Response{Status: http.StatusOK, URL: req.URL, Body: []byte(body), Header: http.Header{"Content-Type": {"text/html"}}}
	if to, err := url.Parse(body); err == nil && to.Host != "" {
		if req.URL = body; req.Follow(to) {
			return w.answer(req)
		}
		resp.Status, resp.Location = http.StatusMovedPermanently, to
	} else if body == "" {
		resp.Status = http.StatusNotFound
	}
	return resp
}

// walk returns the pages that it fetched, in order.
func (w *world) walk(after time.Duration) (fetched []string) {
	w.now = w.now.Add(after)
	fr := Open(w.tx, w.feed, schedule.TermsOf(w.feed, &catalog.Settings{}))
	fr.Prepare(false, w.now)
	for fr.LineUp(w.now); !fr.Idle(); {
		if address := fr.RobotsDue(time.Time{}, w.now); address != "" {
			fr.TakeRobots(page.ParseRobots([]byte(w.bodies[address])), w.now)
		}
		for _, v := range fr.Next(1, w.now) {
			if v.Result != Barred {
				v.Take(w.answer(v.Request), nil, w.now)
			}
			verdict := bus.PageKept
			if _, matters := fr.Report(v); matters && fr.Walked {
				verdict = bus.PageAnnounced
			}
			fr.Follow(v, w.now)
			if fr.Record(v, verdict, w.now); !v.IsSitemap() && v.Result != Barred {
				fetched = append(fetched, strings.TrimPrefix(v.Request.URL, "https://a.example"))
			}
		}
	}
	fr.Walked = true
	fr.Close()
	fr.Checkpoint()
	return fetched
}

func (w *world) expect(after time.Duration, want ...string) {
	w.t.Helper()
	if got := w.walk(after); !slices.Equal(got, want) || w.tx.Err() != nil {
		w.t.Fatalf("fetched %q with %v, want %q", got, w.tx.Err(), want)
	}
}

func TestARefreshTakesWhatIsDueWithTheLikeliestFirst(t *testing.T) {
	const links = `<a href=a></a><a href=z></a>`
	w := newWorld(t, map[string]string{"https://a.example/": "Home" + links, "https://a.example/a": "A", "https://a.example/z": "Z"})
	w.expect(0, "/", "/a", "/z")
	w.expect(59 * time.Minute)
	w.bodies["https://a.example/z"] = "Z again"
	w.expect(time.Minute, "/", "/a", "/z")
	w.expect(30*time.Minute, "/z")
	w.bodies["https://a.example/z"], w.bodies["https://a.example/n"] = "Z <a href=n></a>", "N"
	w.expect(catalog.Day, "/z", "/n", "/", "/a")
}

func TestASiteIsWhereItsURLLeads(t *testing.T) {
	w := newWorld(t, map[string]string{
		"https://a.example/":               "https://www.a.example/en/",
		"https://www.a.example/robots.txt": "User-agent: *\nDisallow: /secret",
		"https://www.a.example/en/":        `Home <a href=/moved></a><a href="https://b.example/"></a><a href="http://a.example/plain"></a>`,
		"https://www.a.example/moved":      "https://www.a.example/secret",
	})
	w.expect(0, "/", "https://www.a.example/en/", "https://www.a.example/moved", "https://www.a.example/plain")
}

func TestASitemapThatCriesWolfIsNotHeeded(t *testing.T) {
	w := newWorld(t, map[string]string{"https://a.example/": "Home", "https://a.example/a": "A"})
	w.feed.Schedule = &catalog.Schedule{Min: catalog.Duration(time.Minute)}
	fetches := 0
	for i := range 20 {
		w.bodies["https://a.example/sitemap.xml"] = "<urlset><url><loc>/a</loc><lastmod>" + w.now.Format(time.RFC3339) + "</lastmod></url></urlset>"
		if slices.Contains(w.walk(time.Duration(min(i, 1))*time.Hour), "/a") {
			fetches++
		}
	}
	if fetches > 10 {
		t.Errorf("a page that never changed was fetched %d times in 20 hours", fetches)
	}
}
