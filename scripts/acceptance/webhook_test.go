package acceptance

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func TestARefusedWebhookComesAgainInOrderAndDelaysNoOther(t *testing.T) {
	t.Parallel()
	blog, failing, healthy := rig.NewBlog(t), rig.NewReceiver(t), rig.NewReceiver(t)
	refusals := make(chan rig.Delivery, 100)
	failing.Intercept(func(w http.ResponseWriter, delivery rig.Delivery) bool {
		refusals <- delivery
		w.Header().Set("Retry-After", "2")
		w.WriteHeader(http.StatusServiceUnavailable)
		return true
	})
	feedwire := rig.Serve(t, manual+fmt.Sprintf(`feeds: [{id: blog, url: "%s"}]
accounts: [%s, %s]
automations: [{id: all, feeds: ["*"], accounts: [failing, healthy]}]
`, blog.URL, failing.Account("failing"), healthy.Account("healthy")))
	feedwire.Sync()
	blog.Publish("First", "Second")
	feedwire.Sync()
	expectEvents(t, "the healthy webhook", rig.Events(healthy.Await(2)), "new First", "new Second")
	refused := <-refusals
	feedwire.Stop()
	for len(refusals) > 0 {
		refused = <-refusals
	}
	failing.Intercept(nil)
	feedwire.Start()

	deliveries := failing.Await(2)
	expectEvents(t, "the failing webhook", rig.Events(deliveries), "new First", "new Second")
	if deliveries[0].ID != refused.ID || deliveries[0].At.Sub(refused.At) < 2*time.Second {
		t.Errorf("refused %s, then got %s after %v", refused.ID, deliveries[0].ID, deliveries[0].At.Sub(refused.At))
	}
}

func TestASlowReceiverGetsManyFeedsSideBySide(t *testing.T) {
	t.Parallel()
	const feeds = 64
	blog, receiver := rig.NewBlog(t), rig.NewReceiver(t)
	var arrived atomic.Int32
	all := make(chan struct{})
	receiver.Intercept(func(http.ResponseWriter, rig.Delivery) bool {
		if arrived.Add(1) == feeds {
			close(all)
		}
		select {
		case <-all:
		case <-t.Context().Done():
		}
		return false
	})
	config := manual + "accounts: [" + receiver.Account("hook") + "]\nautomations: [{id: all, projects: [many], accounts: [hook]}]\nfeeds:\n"
	for i := range feeds {
		config += fmt.Sprintf("  - {id: f%d, project: many, url: %q}\n", i, blog.URL)
	}
	feedwire := rig.Serve(t, config)
	feedwire.Sync()
	blog.Publish("News")
	feedwire.Call(http.MethodPost, "/projects/many/sync", "", nil)
	if events := rig.Events(receiver.Await(feeds)); len(events) != feeds {
		t.Errorf("%d distinct webhooks", len(events))
	}
}

func TestABurstArrivesWholeAndInOrder(t *testing.T) {
	t.Parallel()
	titles, want := numbered(5000)
	blog, uncapped, capped := rig.NewBlog(t, "Old"), rig.NewReceiver(t), rig.NewReceiver(t)
	feedwire := rig.Serve(t, manual+fmt.Sprintf(`feeds: [{id: blog, url: "%s"}]
accounts: [%s, %s]
automations:
  - {id: all, feeds: [blog], accounts: [uncapped]}
  - {id: some, feeds: [blog], accounts: [capped], max_per_check: 2000}
`, blog.URL, uncapped.Account("uncapped"), capped.Account("capped")))
	feedwire.Sync()
	blog.Publish(titles...)
	feedwire.Sync()
	expectEvents(t, "the uncapped webhook", rig.Events(uncapped.Await(5000)), want...)
	for _, waiting := range []int{3000, 1000, 0} {
		rig.Eventually(t, "one check's posts are sent", func() bool { return feedwire.FeedStatus("blog").Waiting == waiting })
		expectEvents(t, "the capped webhook", rig.Events(capped.Await(0)), want[:5000-waiting]...)
		feedwire.Sync()
	}
}
