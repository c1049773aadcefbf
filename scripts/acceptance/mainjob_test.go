package acceptance

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	cloudevents "github.com/cloudevents/sdk-go/v2/event"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func TestChangesReachTheWebhookAndTheStreamOnce(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t, "Old"), rig.NewReceiver(t)
	feedwire := rig.Serve(t, manual+blogToHook(blog, receiver))
	if result := feedwire.Sync(); result.Feeds != 1 || result.New+result.Failed > 0 {
		t.Fatalf("the baseline gave %+v", result)
	}
	baseline := feedwire.FeedStatus("blog")
	feedwire.Sync()
	if status := feedwire.FeedStatus("blog"); status.Error != "" || !status.LastSuccess.After(baseline.LastSuccess) || !slices.Equal(blog.Statuses(), []int{200, 304}) {
		t.Fatalf("after a 304: status %+v, answers %v", status, blog.Statuses())
	}

	blog.Publish("First", "Second")
	feedwire.Sync()
	blog.Retitle("First", "First, mended")
	feedwire.Sync()
	feedwire.Drain()
	feedwire.StopWith(syscall.SIGINT)
	feedwire.Start()
	feedwire.Sync()
	blog.Delete("Old")
	feedwire.Sync()
	feedwire.Drain()

	want := []string{"new First", "new Second", "updated First, mended", "deleted Old"}
	deliveries := receiver.Await(len(want))
	expectEvents(t, "the webhook", rig.Events(deliveries), want...)
	expectEvents(t, "ITEMS", feedwire.Items(len(want)), want...)
	if len(deliveries) != len(want) || !slices.Equal(blog.Statuses(), []int{200, 304, 200, 200, 304, 200}) {
		t.Errorf("%d deliveries; the blog answered %v", len(deliveries), blog.Statuses())
	}
	for _, delivery := range deliveries {
		var e cloudevents.Event
		rig.Must(t, e.UnmarshalJSON(delivery.Body))
		rig.Must(t, e.Validate())
		if e.Source() != "/feeds/blog" || e.Subject() != delivery.Event.Data.Item.ID || delivery.Header.Get("Content-Type") != cloudevents.ApplicationCloudEventsJSON {
			t.Errorf("not the event that was promised: %s", delivery.Body)
		}
	}
}

func TestServeWithOnlyTheAddressOfAPage(t *testing.T) {
	t.Parallel()
	blog := rig.NewBlog(t, "Old")
	feedwire := rig.New(t, "")
	feedwire.Args = []string{blog.Home}
	feedwire.Start()
	feedwire.Sync()
	feedwire.Stop()
	feedwire.Start()
	blog.Publish("Fresh\u009b[2J")
	if result := feedwire.Sync(); result.Feeds != 1 || result.New != 1 {
		t.Fatalf("sync = %+v", result)
	}
	rig.Eventually(t, "the event is printed", func() bool { return strings.Contains(feedwire.Stdout.String(), "Fresh") })
	if printed := feedwire.Stdout.String(); !strings.Contains(printed, feedwire.NATSURL+" sub") || strings.Contains(printed, "\u009b") {
		t.Errorf("printed %q", printed)
	}
	if stdout, _, _ := feedwire.Run("nats-url"); stdout != feedwire.NATSURL+"\n" {
		t.Errorf("nats-url printed %q", stdout)
	}
}

func TestDocumentsAndItemsFarAboveOneMessage(t *testing.T) {
	t.Parallel()
	// Text that does not compress, so that the document needs several messages.
	random := rand.NewChaCha8([32]byte{})
	noise := func(size int) string {
		data := make([]byte, size*3/4)
		_, _ = random.Read(data)
		return base64.StdEncoding.EncodeToString(data)
	}
	blog, receiver := rig.NewBlog(t), rig.NewReceiver(t)
	for i := range 20 {
		blog.Add(rig.Article{Title: fmt.Sprint("Old ", i), Text: noise(200_000)})
	}
	feedwire := rig.Serve(t, manual+blogToHook(blog, receiver))
	feedwire.Sync()
	blog.Add(rig.Article{Title: "Huge", Text: noise(3 << 20)}, rig.Article{Title: "Large", Text: noise(800_000)})
	feedwire.Sync()
	items := feedwire.Items(2)
	expectEvents(t, "ITEMS", items, "new Huge", "new Large")
	expectEvents(t, "the webhook", rig.Events(receiver.Await(2)), "new Huge", "new Large")
	if !items[0].Data.Truncated || len(items[0].Data.Item.Content) < 500_000 || len(items[1].Data.Item.Content) < 800_000 {
		t.Errorf("truncated = %t; contents of %d and %d bytes", items[0].Data.Truncated, len(items[0].Data.Item.Content), len(items[1].Data.Item.Content))
	}
}

func TestAFailedCheckNamesItsCauseAndChangesNothing(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t, "Old"), rig.NewReceiver(t)
	feedwire := rig.Serve(t, manual+blogToHook(blog, receiver))
	feedwire.Sync()
	blog.Publish("New")
	for cause, body := range map[string]string{
		"web page": "<!doctype html><title>Down for maintenance</title>",
		"JSON":     `{"error": "rate limited"}`,
		"cut off":  string(blog.Document()[:400]),
	} {
		blog.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("ETag", `"2"`) // The real version's: keeping it would hide that version.
			fmt.Fprint(w, body)
			return true
		})
		if result, status := feedwire.Sync(), feedwire.FeedStatus("blog"); result.Failed != 1 || !strings.Contains(status.Error, cause) {
			t.Errorf("%s: sync = %+v, error %q", cause, result, status.Error)
		}
	}
	blog.Intercept(nil)
	feedwire.Sync()
	expectEvents(t, "ITEMS", feedwire.Items(1), "new New")
	if failures := feedwire.Journal("feed=blog&outcome=check+failed"); len(failures) != 3 || feedwire.FeedStatus("blog").Error != "" {
		t.Errorf("the journal has %v", failures)
	}
}

func TestExpiryNeedsNoFetchAndSurvivesARestart(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t), rig.NewReceiver(t)
	feedwire := rig.Serve(t, manual+blogToHook(blog, receiver))
	expires := time.Now().Add(8 * time.Second)
	blog.Add(rig.Article{Title: "Offer", Expires: expires})
	feedwire.Sync()
	feedwire.Kill()
	rig.Must(t, os.RemoveAll(filepath.Join(feedwire.Data, "badger")))
	feedwire.Start()
	deliveries := receiver.Await(1)
	expectEvents(t, "the webhook", rig.Events(deliveries), "deleted Offer")
	if deliveries[0].At.Before(expires.Truncate(time.Second)) || len(blog.Statuses()) != 1 {
		t.Errorf("deleted at %v for %v, after %d fetches", deliveries[0].At, expires, len(blog.Statuses()))
	}
}

func TestFeedsWithALogin(t *testing.T) {
	t.Parallel()
	blog := rig.NewBlog(t, "Old")
	blog.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		user, password, _ := r.BasicAuth()
		if user+":"+password == "me:007" || r.Header.Get("Authorization") == "Bearer 1e3" || r.Header.Get("X-Key") == "true" {
			return false
		}
		w.WriteHeader(http.StatusUnauthorized)
		return true
	})
	feedwire := rig.Serve(t, manual+strings.ReplaceAll(`feeds:
  - {id: basic, url: "URL", auth: {username: me, password: 007}}
  - {id: bearer, url: "URL", auth: {bearer: 1e3}}
  - {id: header, url: "URL", headers: {x-key: true}}
  - {id: none, url: "URL"}
`, "URL", blog.URL))
	if result := feedwire.Sync(); result.Feeds != 4 || result.Failed != 1 || !strings.Contains(feedwire.FeedStatus("none").Error, "401") {
		t.Errorf("sync = %+v", result)
	}
}
