package acceptance

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func TestMetricsFollowTheWork(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t, "Old"), rig.NewReceiver(t)
	fw := rig.Serve(t, manual+blogToHook(blog, receiver))
	fw.Sync()
	earlier := time.Now().Add(-time.Minute)
	blog.Add(rig.Article{Title: "First", Published: earlier}, rig.Article{Title: "Second", Published: earlier})
	fw.Sync()
	fw.Drain()
	blog.Intercept(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusNotFound); return true })
	fw.Sync()

	want := map[string]float64{
		`feedwire_ready`: 1,
		`feedwire_checks_total{outcome="changed"}`:           1,
		`feedwire_checks_total{outcome="failed"}`:            1,
		`feedwire_events_total{kind="new"}`:                  2,
		`feedwire_detection_delay_seconds_count{via="poll"}`: 2,
		`feedwire_delivery_delay_seconds_count`:              2,
		`feedwire_feeds{health="failing"}`:                   1,
		`feedwire_feeds_overdue`:                             0,
		`feedwire_posts{state="waiting"}`:                    0,
		`feedwire_accounts_paused`:                           0,
		`feedwire_queue_depth{queue="changes"}`:              0,
	}
	name, tested := regexp.MustCompile(`feedwire_\w+`), map[string]bool{}
	for series, value := range want {
		if got := fw.Metric(series); got != value {
			t.Errorf("%s is %v, want %v", series, got, value)
		}
		tested[name.FindString(series)] = true
	}
	alerts, err := os.ReadFile(filepath.Join(rig.Root(t), "deploy/prometheus/alerts.yaml"))
	rig.Must(t, err)
	for _, used := range name.FindAllString(string(alerts), -1) {
		if !tested[used] {
			t.Errorf("an alert uses %s, which is not known to exist", used)
		}
	}
}

func TestMetricsOfSeparateProcesses(t *testing.T) {
	t.Parallel()
	natsURL := rig.NewNATS(t)
	console := rig.Join(t, natsURL, "console,poller,publisher", manual+blogToHook(rig.NewBlog(t, "Old"), rig.NewReceiver(t)))
	console.Start()
	console.Call(http.MethodPost, "/sync", "", nil)
	const queue = `feedwire_queue_depth{queue="documents"}`
	rig.Eventually(t, "a document waits", func() bool { return console.Metric(queue) == 1 })
	differ := rig.Join(t, natsURL, "differ", "")
	differ.Start()
	rig.Eventually(t, "the queue drains", func() bool { return console.Metric(queue) == 0 })

	if differ.Metric("go_goroutines") == 0 || differ.Metric("feedwire_ready") != 1 {
		t.Error("the differ does not report on itself")
	}
	resp, err := http.Get(differ.URL + "/metrics")
	rig.Must(t, err)
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusUnauthorized {
		t.Errorf("without the token: %s", resp.Status)
	}
}
