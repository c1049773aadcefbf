package acceptance

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
	"github.com/feedwire/feedwire/shared/calls"
)

func watchSite(site *rig.Site, fields string) string {
	return fmt.Sprintf("feeds: [{id: s, kind: site, url: \"%s/\", %s}]\n", site.URL, fields)
}

// treeSite has pages / and /1 to /count-1, each of which links to ten more.
func treeSite(t rig.T, count int) *rig.Site {
	site := rig.NewSite(t)
	for i := range count {
		links := []string{"/"}
		for child := i*10 + 1; child <= i*10+10 && child < count; child++ {
			links = append(links, fmt.Sprint("/", child))
		}
		site.Page(strings.Replace(fmt.Sprint("/", i), "/0", "/", 1), fmt.Sprint("Page ", i), links...)
	}
	return site
}

func expectResult(t *testing.T, got calls.SyncResult, added, updated, deleted int) {
	t.Helper()
	if want := (calls.SyncResult{Feeds: 1, New: added, Updated: updated, Deleted: deleted}); got != want {
		t.Fatalf("the sync gave %+v, want %+v", got, want)
	}
}

func expectRequests(t *testing.T, site *rig.Site, want ...string) {
	t.Helper()
	if got := site.Requests(); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Fatalf("the requests were %.1000s\nwant %s", fmt.Sprint(got), want)
	}
}

func answerWith(status int, paths ...string) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if slices.Contains(paths, r.URL.Path) {
			w.WriteHeader(status)
		}
		return slices.Contains(paths, r.URL.Path)
	}
}

func TestASitesPagesComeChangeAndGo(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t)
	links := []string{"/a#top", "/b?utm_source=x", "/c", "/private/x", "/old/x", "/logo.png", "/broken", "/index.html"}
	site.Page("/", "Home", links...)
	for _, path := range []string{"/a", "/b", "/c", "/private/x", "/old/x", "/listed"} {
		site.Page(path, "About "+path)
	}
	site.Put("/robots.txt", "User-agent: *\nDisallow: /private/\nSitemap: "+site.URL+"/maps.xml")
	site.Put("/maps.xml", "<sitemapindex><sitemap><loc>"+site.URL+"/map.xml</loc></sitemap></sitemapindex>")
	list := func(date string) {
		site.Put("/map.xml", "<urlset><url><loc>"+site.URL+"/listed</loc><lastmod>"+date+"</lastmod></url></urlset>")
	}
	list("2020-01-01")
	f := rig.Serve(t, manual+watchSite(site, `exclude: ["/old/*"]`)+"outputs: [{id: all, feeds: [s], title: All}]")
	expectResult(t, f.Sync(), 0, 0, 0)
	expectRequests(t, site, "/robots.txt", "/", "/maps.xml", "/map.xml", "/a", "/b", "/c", "/broken", "/listed")
	expectOutput(t, f, "all.xml", "/", "/a", "/b", "/c", "/listed")
	if checks := pollingOf(f).Checks; f.FeedStatus("s").Items != 5 || checks.PastHour[calls.CheckPeriods-1] != 6 || checks.Recent[0].Page == "" {
		t.Errorf("the status is %+v and %+v", f.FeedStatus("s"), checks)
	}

	site.Page("/listed", "Edited")
	list("2020-01-02")
	expectResult(t, f.Sync(), 0, 1, 0)
	expectRequests(t, site, "/robots.txt", "/maps.xml", "/map.xml", "/listed")

	site.Page("/", "Home", append(links, "/d")...)
	site.Page("/d", "Fresh")
	site.Put("/b", "")
	site.Intercept(answerWith(http.StatusGone, "/c"))
	expectResult(t, f.Refresh("s"), 1, 0, 1)
	site.Intercept(answerWith(http.StatusNotFound, "/a", "/c"))
	expectResult(t, f.Refresh("s"), 0, 0, 1)
	site.Page("/c", "Back")
	site.Intercept(nil)
	expectResult(t, f.Refresh("s"), 1, 0, 0)
	expectEvents(t, "ITEMS", f.Items(5), "updated /listed", "deleted /c", "new /d", "deleted /b", "new /c")
	expectOutput(t, f, "all.xml", "/c", "/d", "/", "/a", "/listed")
}

func TestWhatTheFirstWalkCouldNotReadIsNotNew(t *testing.T) {
	t.Parallel()
	site := treeSite(t, 30)
	site.Intercept(answerWith(http.StatusServiceUnavailable, "/robots.txt"))
	f := rig.Serve(t, manual+watchSite(site, ""))
	if result := f.Sync(); result.Failed != 1 || !strings.Contains(f.FeedStatus("s").Error, "robots.txt") {
		t.Fatalf("without robots.txt: %+v", result)
	}
	expectRequests(t, site, "/robots.txt")
	site.Intercept(answerWith(http.StatusInternalServerError, "/1", "/3", "/4", "/5", "/6", "/7", "/8"))
	expectResult(t, f.Sync(), 0, 0, 0)
	if status := f.FeedStatus("s"); status.Items != 20 || status.Site.Failing != 7 || len(f.Journal("outcome=page+failed")) != 7 {
		t.Errorf("%d pages, %+v", status.Items, status.Site)
	}
	site.Intercept(nil)
	expectResult(t, f.Refresh("s"), 0, 0, 0)
	if status := f.FeedStatus("s"); status.Items != 30 || status.Site.Failing != 0 {
		t.Errorf("%d pages, %+v", status.Items, status.Site)
	}
}

func TestASitesSettingsApplyOnTheNextRefresh(t *testing.T) {
	t.Parallel()
	site, f := treeSite(t, 200), rig.Serve(t, manual)
	expectPages := func(fields string, pages, added int) {
		t.Helper()
		f.Put("/feeds/s", fmt.Sprintf(`{"kind": "site", "url": "%s/", %s}`, site.URL, fields))
		if expectResult(t, f.Sync(), added, 0, 0); f.FeedStatus("s").Items != pages {
			t.Fatalf("%s gives %d pages, want %d", fields, f.FeedStatus("s").Items, pages)
		}
	}
	expectPages(`"max_pages": 150`, 150, 0)
	expectPages(`"max_pages": 150, "selector": "title"`, 150, 0)
	expectPages(`"depth": 1`, 11, 0)
	expectPages(`"include": ["/1*"], "depth": 2`, 22, 0)
	expectPages(`"max_pages": 500`, 200, 50)
}

func TestAnIndexWithoutTheSelectorStillLeadsToNewPages(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t)
	site.Page("/", "Posts", "/1")
	site.Page("/1", "<span>One</span>")
	f := rig.Serve(t, manual+watchSite(site, "selector: span"))
	expectResult(t, f.Sync(), 0, 0, 0)
	site.Page("/", "Posts", "/1", "/2")
	site.Page("/2", "<span>Two</span>")
	expectResult(t, f.Refresh("s"), 1, 0, 0)
}

func TestAWalkEscapesTraps(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t)
	site.Page("/", "Home", "/loop/", "/calendar?month=0", "/same", "/hop/0")
	site.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		switch path := r.URL.Path; {
		case strings.HasPrefix(path, "/loop/"):
			fmt.Fprintf(w, `<!doctype html>%s <a href="a/">deeper</a>`, path)
		case strings.HasPrefix(path, "/hop/"):
			http.Redirect(w, r, path+"0", http.StatusFound)
		case path == "/calendar":
			fmt.Fprintf(w, `<!doctype html>%s <a href="?%[1]s1">next</a>`, r.URL.RawQuery)
		case path == "/same":
			fmt.Fprintf(w, `<!doctype html><a href="?nonce=%d">again</a>`, time.Now().UnixNano())
		default:
			return false
		}
		return true
	})
	f := rig.Serve(t, manual+watchSite(site, ""))
	expectResult(t, f.Sync(), 0, 0, 0)
	if requests := site.Requests(); len(requests) > 90 || f.FeedStatus("s").Items != 1+3+21+1 {
		t.Errorf("%d pages from %d requests", f.FeedStatus("s").Items, len(requests))
	}
	expectResult(t, f.Refresh("s"), 0, 0, 0)
}

func TestAWalkSurvivesTheLossOfLocalState(t *testing.T) {
	t.Parallel()
	site := treeSite(t, 300)
	f := rig.New(t, "network: {spacing: 0}\n"+watchSite(site, ""))
	f.Env = append(f.Env, "FEEDWIRE_KEY="+rig.Key)
	stall, reached := rig.Stall(150)
	site.Intercept(stall)
	f.Start()
	rig.Eventually(t, "the walk is half done", reached)
	f.Kill()
	rig.Must(t, os.RemoveAll(filepath.Join(f.Data, "badger")))
	site.Intercept(nil)
	f.Start()
	rig.Eventually(t, "the walk is done", func() bool { return f.FeedStatus("s").Site.Walked })

	// It moves to other shards, and nothing links to /290 or /291 any more.
	backup := filepath.Join(t.TempDir(), "backup")
	f.MustRun("backup", backup)
	f.Stop()
	natsURL := rig.NewNATS(t)
	f = rig.Join(t, natsURL, "", "")
	f.MustRun("restore", backup, "--shards", "5")
	site.Page("/28", "Page 28", "/fresh")
	site.Page("/29", "Page 29")
	site.Page("/fresh", "Fresh")
	site.Page("/290", "Edited")
	site.Put("/291", "")
	f.Start()
	f.Refresh("s")
	f.Refresh("s")
	got := rig.Describe(rig.ReadItems(t, natsURL, 3))
	if slices.Sort(got); !slices.Equal(got, []string{"deleted /291", "new /fresh", "updated /290"}) || f.FeedStatus("s").Items != 300 {
		t.Errorf("%d pages, and the events %q", f.FeedStatus("s").Items, got)
	}
}

func TestAStoppedWalkResumesWhereItWas(t *testing.T) {
	t.Parallel()
	site := treeSite(t, 300)
	f := rig.Serve(t, manual+watchSite(site, ""))
	walkUntilStalled := func(start func()) {
		stall, reached := rig.Stall(100)
		site.Intercept(stall)
		start()
		rig.Eventually(t, "the walk is under way", reached)
	}
	walkUntilStalled(func() { f.Call(http.MethodPost, "/sync", "", nil) })
	f.Stop()
	walkUntilStalled(f.Start)
	f.Configure(manual + watchSite(site, "paused: true"))
	f.Signal(syscall.SIGHUP)
	rig.Eventually(t, "the walk has stopped", func() bool { return !f.FeedStatus("s").LastCheck.IsZero() })
	site.Intercept(nil)
	if status := f.FeedStatus("s"); status.Site.Walked || status.Site.Unread == 0 {
		t.Fatalf("the paused site is %+v", status.Site)
	}
	expectResult(t, askForChecks(f, "/feeds/s/sync"), 0, 0, 0)
	if requests := len(site.Requests()); f.FeedStatus("s").Items != 300 || requests > 300+2*32+10 {
		t.Errorf("%d pages took %d requests", f.FeedStatus("s").Items, requests)
	}
}

func TestAWalkKeepsToItsHostsLimits(t *testing.T) {
	t.Parallel()
	site := treeSite(t, 40)
	var requests, atOnce, crowded atomic.Int32
	site.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		if atOnce.Add(1) > 1 {
			crowded.Add(1)
		}
		defer atOnce.Add(-1)
		if requests.Add(1) != 20 {
			return false
		}
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	})
	f := rig.Serve(t, "schedule: {mode: manual}\nnetwork: {spacing: 0, concurrency: 1}\n"+watchSite(site, ""))
	first, second := f.Sync(), f.Sync()
	status := f.FeedStatus("s")
	if first.Failed != 1 || second.Deferred != 1 || requests.Load() != 20 || crowded.Load() != 0 || status.Items+status.Site.Unread != 40 {
		t.Errorf("%d requests gave %+v, then %+v, and %d pages with %+v", requests.Load(), first, second, status.Items, status.Site)
	}
}

func TestPagesAreRefreshedByThemselves(t *testing.T) {
	t.Parallel()
	site := treeSite(t, 5)
	f := rig.Serve(t, "schedule: {default: 200ms, min: 100ms, max: 1s}\nnetwork: {spacing: 0}\n"+watchSite(site, ""))
	rig.Eventually(t, "the walk is done", func() bool { return f.FeedStatus("s").Site.Walked })
	site.Page("/3", "Edited", "/fresh")
	site.Page("/fresh", "Fresh")
	site.Put("/4", "")
	got := rig.Describe(f.Items(3))
	if slices.Sort(got); !slices.Equal(got, []string{"deleted /4", "new /fresh", "updated /3"}) {
		t.Errorf("the events are %q", got)
	}
}

func TestOnceWalksASite(t *testing.T) {
	t.Parallel()
	site, receiver := treeSite(t, 50), rig.NewReceiver(t)
	f := rig.New(t, "network: {spacing: 0}\n"+watchSite(site, "every: 1ms")+
		fmt.Sprintf("accounts: [%s]\nautomations: [{id: a, feeds: [s], accounts: [hook]}]", receiver.Account("hook")))
	f.MustRun("once", "--init")
	site.Page("/42", "Edited")
	f.MustRun("once")
	expectEvents(t, "the webhook", rig.Events(receiver.Await(1)), "updated /42")
}

func TestOneRefreshSharesOneMaxPerCheck(t *testing.T) {
	t.Parallel()
	site, social := treeSite(t, 100), accountstest.Start(t, "mastodon")
	f := rig.Serve(t, manual+watchSite(site, "")+
		fmt.Sprintf("accounts: [%s]\nautomations: [{id: a, feeds: [s], accounts: [social], max_per_check: 3}]", accountOn(social, "social")))
	f.Sync()
	for i := 10; i < 100; i++ {
		site.Page(fmt.Sprint("/", i), "Redesigned")
	}
	expectResult(t, f.Refresh("s"), 0, 90, 0)
	rig.Eventually(t, "the first posts are sent", func() bool { return f.FeedStatus("s").Waiting <= 87 })
	if held := slices.DeleteFunc(f.Posts("state=waiting"), func(p calls.Post) bool { return !strings.Contains(p.Reason, "max_per_check") }); len(held) != 87 {
		t.Errorf("%d posts are held", len(held))
	}
}

func TestARhythmIsLearntAgainAfterItsLoss(t *testing.T) {
	t.Parallel()
	blog := rig.NewBlog(t)
	for i := range 50 {
		blog.Add(rig.Article{Title: fmt.Sprint("News ", i), Published: time.Now().Add(time.Duration(i-50) * 2 * time.Hour)})
	}
	f := rig.Serve(t, manual+"feeds:\n"+polled(blog.URL, "", "blog"))
	f.Sync()
	f.Stop()
	rig.Must(t, os.RemoveAll(filepath.Join(f.Data, "badger")))
	f.Start()
	if f.Sync(); len(f.FeedStatus("blog").Rhythm) == 0 {
		t.Error("the rhythm is not known")
	}
}

// BenchmarkSite shows whether a page costs more on a larger site.
func BenchmarkSite(b *testing.B) {
	for _, count := range []int{1000, 10_000, 30_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			site := treeSite(b, count)
			var walking, refreshing time.Duration
			for b.Loop() {
				f := rig.Serve(b, manual+watchSite(site, "max_pages: 100000")+"outputs: [{id: all, feeds: [s], title: All}]")
				started := rig.CPU(f.PID())
				f.Sync()
				walked := rig.CPU(f.PID())
				f.Refresh("s")
				refreshed := rig.CPU(f.PID())
				walking, refreshing = walking+walked-started, refreshing+refreshed-walked
				if pages := f.FeedStatus("s").Items; pages != count {
					b.Fatalf("%d pages", pages)
				}
				f.Stop()
			}
			b.ReportMetric(float64(walking.Microseconds())/float64(b.N*count), "CPU-µs/page-walked")
			b.ReportMetric(float64(refreshing.Microseconds())/float64(b.N*count), "CPU-µs/page-refreshed")
		})
	}
}
