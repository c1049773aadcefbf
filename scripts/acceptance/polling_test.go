package acceptance

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/shared/calls"
)

// onRequest plans checks, and starts none by itself.
const onRequest = "schedule: {mode: on-request}\nnetwork: {spacing: 0}\n"

// polled configures a feed for each id, all at one address but for the query.
func polled(address, fields string, ids ...string) (entries string) {
	for _, id := range ids {
		entries += fmt.Sprintf("  - {id: %s, url: \"%s?%s\", %s}\n", id, address, id, fields)
	}
	return entries
}

type pollingStatus struct {
	Checks   calls.Checks
	Failing  []string
	Warnings []string
	TickURL  string `json:"tick_url"`
}

func pollingOf(f *rig.Feedwire) (status pollingStatus) {
	f.Call(http.MethodGet, "/status", "", &status)
	return status
}

func askForChecks(f *rig.Feedwire, path string) (result calls.SyncResult) {
	f.Call(http.MethodPost, path+"?wait=true", "", &result)
	return result
}

// refuse has a blog answer every request with a status and pairs of headers, and counts them.
func refuse(blog *rig.Blog, status int, headers ...string) *atomic.Int32 {
	var requests atomic.Int32
	blog.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		requests.Add(1)
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		return true
	})
	return &requests
}

func expectWait(t *testing.T, f *rig.Feedwire, id string, want time.Duration, why string) {
	t.Helper()
	if s := f.FeedStatus(id); s.NextCheck.Sub(s.LastCheck) != want || !strings.Contains(s.Why, why) {
		t.Errorf("%s waits %v since %s; want %v and %q", id, s.NextCheck.Sub(s.LastCheck), s.Why, want, why)
	}
}

func TestTheNextCheckFollowsRhythmHintsAndSettings(t *testing.T) {
	t.Parallel()
	plain, busy, cached := rig.NewBlog(t), rig.NewBlog(t), rig.NewBlog(t)
	for i := range 200 {
		busy.Add(rig.Article{Title: fmt.Sprint("News ", i), Published: time.Now().Add(time.Duration(i-200) * 7 * time.Minute)})
	}
	cached.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Cache-Control", "max-age=7200")
		return false
	})
	feeds := "feeds:\n" + polled(plain.URL, "", "plain") + polled(busy.URL, "schedule: {min: 40m}", "busy") +
		polled(cached.URL, "", "cached") + polled(cached.URL, "every: 5m", "fixed") + polled(plain.URL, "paused: true", "paused")
	f := rig.Serve(t, onRequest+feeds)
	if _, body := f.Request(http.MethodGet, "/feeds/paused", ""); strings.Count(body, `null`) != 3 || !strings.Contains(body, `"next_check":null`) {
		t.Errorf("a paused feed shows as %s", body)
	}
	askForChecks(f, "/tick")
	expectWait(t, f, "plain", time.Hour, "default")
	expectWait(t, f, "busy", 40*time.Minute, "busy")
	expectWait(t, f, "cached", 2*time.Hour, "publisher")
	expectWait(t, f, "fixed", 5*time.Minute, "fixed")
	if rhythm := f.FeedStatus("busy").Rhythm; len(rhythm) != 168 {
		t.Errorf("the rhythm has %d hours", len(rhythm))
	}

	before := f.FeedStatus("busy").NextCheck
	f.Stop()
	f.Start()
	if again := askForChecks(f, "/tick"); again.Feeds != 0 || !f.FeedStatus("busy").NextCheck.Equal(before) {
		t.Errorf("after a restart, a tick checked %d feeds", again.Feeds)
	}
	checks := pollingOf(f).Checks
	total := func(counts []int) (sum int) {
		for _, count := range counts {
			sum += count
		}
		return sum
	}
	if checks.Health[calls.HealthOK] != 4 || checks.Health[calls.HealthPaused] != 1 || len(checks.Recent) != 4 || checks.Overdue != 0 ||
		total(checks.PastHour[:]) != 4 || total(checks.NextHour[:10]) != 2 || checks.DueNext[0].Feed != "fixed" {
		t.Errorf("overview: %+v", checks)
	}

	f.Configure("schedule: {default: 50ms}\nnetwork: {spacing: 0}\n" + feeds)
	f.Signal(syscall.SIGHUP)
	rig.Eventually(t, "the new settings apply", func() bool { return len(plain.Statuses()) >= 3 })
	if !f.FeedStatus("paused").LastCheck.IsZero() {
		t.Error("the paused feed was checked")
	}
}

func TestTheTickURLChecksWhatIsDueAndNothingElse(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t), rig.NewReceiver(t)
	arrived, release := make(chan struct{}, 10), make(chan struct{})
	blog.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		arrived <- struct{}{}
		select {
		case <-release:
		case <-r.Context().Done():
		}
		return false
	})
	f := rig.Serve(t, onRequest+blogToHook(blog, receiver)+"  - {id: tight, feeds: [blog], accounts: [hook], when: {after: 1d, window: 1ms}}\n")
	get := func(address string) int {
		resp, err := http.Get(address)
		rig.Must(t, err)
		defer resp.Body.Close()
		return resp.StatusCode
	}
	tickURL := pollingOf(f).TickURL
	for _, wrong := range []string{f.URL + "/tick", tickURL + "0", strings.Replace(tickURL, "/tick", "/api/v1/status", 1)} {
		if status := get(wrong); status != http.StatusUnauthorized || len(arrived) > 0 {
			t.Errorf("%s answers %d", wrong, status)
		}
	}
	for range 3 {
		if status := get(tickURL); status != http.StatusOK {
			t.Fatalf("a tick answers %d", status)
		}
	}
	<-arrived
	close(release)
	askForChecks(f, "/tick")
	if answers := blog.Statuses(); len(answers) != 1 {
		t.Errorf("four ticks led to %v", answers)
	}
	rig.Eventually(t, "the status warns of the trigger's window", func() bool {
		return strings.Contains(strings.Join(pollingOf(f).Warnings, "\n"), "automation tight")
	})
}

func TestManualModeIgnoresTicks(t *testing.T) {
	t.Parallel()
	blog := rig.NewBlog(t)
	f := rig.Serve(t, manual+"feeds:\n"+polled(blog.URL, "", "blog"))
	if ticked, synced := askForChecks(f, "/tick"), f.Sync(); ticked.Feeds != 0 || synced.Feeds != 1 || !f.FeedStatus("blog").NextCheck.IsZero() {
		t.Errorf("the tick did %+v, and the sync %+v", ticked, synced)
	}
}

func TestRetryAfterHoldsASyncAcrossARestart(t *testing.T) {
	t.Parallel()
	limiting, unavailable := rig.NewBlog(t), rig.NewBlog(t)
	limited := refuse(limiting, http.StatusTooManyRequests, "Retry-After", "3600")
	refused := refuse(unavailable, http.StatusServiceUnavailable, "Retry-After", "3600")
	f := rig.Serve(t, "schedule: {mode: on-request}\nnetwork: {spacing: 0, concurrency: 1}\nfeeds:\n"+
		polled(limiting.URL, "", "a", "b", "c")+polled(unavailable.URL, "every: 1s", "d", "e"))
	if result := f.Sync(); result.Failed != 3 || result.Deferred != 2 {
		t.Errorf("first: %+v", result)
	}
	expectWait(t, f, "d", time.Hour, "come back")
	f.Stop()
	f.Start()
	if result := f.Sync(); result.Deferred != 5 || limited.Load() != 1 || refused.Load() != 2 {
		t.Errorf("second: %+v, after %d and %d requests", result, limited.Load(), refused.Load())
	}
	if checks := pollingOf(f).Checks; len(checks.SlowHosts) != 1 || checks.SlowHosts[0].Waiting != 2 || checks.Health[calls.HealthPending] != 3 {
		t.Errorf("overview: %+v", checks)
	}
}

func TestFailuresAreNamedListedAndRecoveredFrom(t *testing.T) {
	t.Parallel()
	locked, removed := rig.NewBlog(t), rig.NewBlog(t)
	refuse(locked, http.StatusForbidden)
	asked := refuse(removed, http.StatusGone)
	f := rig.Serve(t, onRequest+"feeds:\n"+polled(locked.URL, "", "open")+polled(locked.URL, "auth: {bearer: x}", "private")+polled(removed.URL, "", "old"))
	f.Sync()
	f.Stop()
	f.Start()
	if ticked := askForChecks(f, "/tick"); ticked.Feeds != 0 || f.Sync().Failed != 2 || asked.Load() != 1 {
		t.Errorf("the tick did %+v, and the feed that is gone was asked %d times", ticked, asked.Load())
	}
	for id, want := range map[string]calls.Health{"open": calls.HealthFailing, "private": calls.HealthRejected, "old": calls.HealthGone} {
		if s := f.FeedStatus(id); s.Health != want || s.NextCheck.IsZero() != (id == "old") || f.Journal("feed=" + id)[0].Reason != s.Error {
			t.Errorf("%s: %+v", id, s)
		}
	}
	if failing := pollingOf(f).Failing; !slices.Equal(failing, []string{"old", "open", "private"}) {
		t.Errorf("failing: %v", failing)
	}

	locked.Intercept(nil)
	removed.Intercept(nil)
	askForChecks(f, "/feeds/old/sync")
	f.Sync()
	expectWait(t, f, "private", time.Hour, "default")
	want := []calls.CheckResult{calls.CheckFailed, calls.CheckFailed, calls.CheckUnchanged}
	if failing, recent := pollingOf(f).Failing, f.FeedStatus("open").Recent; len(failing) > 0 || !slices.Equal(recent, want) {
		t.Errorf("failing: %v; recent: %v", failing, recent)
	}
}

func TestAnAdoptedRedirectGainsNoRights(t *testing.T) {
	t.Parallel()
	old, current := rig.NewBlog(t), rig.NewBlog(t, "Old")
	redirects := refuse(old, http.StatusMovedPermanently, "Location", current.URL)
	current.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") != "" {
			t.Error("the credentials reached another origin")
		}
		return false
	})
	config := func(allow string) string {
		return "schedule: {mode: manual}\nnetwork: {spacing: 0, allow: [" + allow + "]}\nfeeds:\n" + polled(old.URL, "auth: {bearer: x}", "blog")
	}
	f := rig.Serve(t, config("127.0.0.1"))
	for range 4 {
		f.Sync()
	}
	current.Publish("New")
	if result := f.Sync(); result.New != 1 || redirects.Load() != 3 || f.FeedStatus("blog").MovedTo != current.URL {
		t.Errorf("%+v after %d redirects", result, redirects.Load())
	}
	f.Stop()
	f.Configure(config(""))
	f.Start()
	if f.Sync(); !strings.Contains(f.FeedStatus("blog").Error, "private address") {
		t.Errorf("without network.allow: %+v", f.FeedStatus("blog"))
	}
}

func TestAGapIsJournalledAndShortensTheInterval(t *testing.T) {
	t.Parallel()
	blog, later := rig.NewBlog(t, "One", "Two"), rig.NewBlog(t, "Eight", "Nine")
	f := rig.Serve(t, onRequest+"feeds:\n"+polled(blog.URL, "", "blog"))
	f.Sync()
	blog.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		_, _ = w.Write([]byte(strings.ReplaceAll(string(later.Document()), "/posts/", "/later/")))
		return true
	})
	f.Sync()
	expectWait(t, f, "blog", 15*time.Minute, "missed items")
	if entries := f.Journal("outcome=possible+gap"); len(entries) != 1 {
		t.Errorf("journal: %+v", entries)
	}
}

func TestFetchingPausesAtTheMemoryLimit(t *testing.T) {
	t.Parallel()
	blog := rig.NewBlog(t)
	f := rig.New(t, "feeds:\n"+polled(blog.URL, "", "blog"))
	f.Env = append(f.Env, "GOMEMLIMIT=2MiB")
	f.Start()
	rig.Eventually(t, "the status says so", func() bool { return pollingOf(f).Checks.LowMemory })
	if answers := blog.Statuses(); len(answers) > 0 {
		t.Errorf("fetched all the same: %v", answers)
	}
}
