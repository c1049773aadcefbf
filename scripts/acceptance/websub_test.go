package acceptance

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/shared/event"
)

// pushing is a blog with a hub, and a feedwire that sends its events to a webhook.
type pushing struct {
	*rig.Feedwire
	t        *testing.T
	blog     *rig.Blog
	hub      *rig.Hub
	receiver *rig.Receiver
	public   string
}

func hubSettings(publicURL string) string {
	return fmt.Sprintf("public_url: %q\nnetwork: {spacing: 0, allow: [127.0.0.1]}\n", publicURL)
}

func newPushing(t *testing.T) *pushing {
	p := &pushing{t: t, blog: rig.NewBlog(t, "Old"), hub: rig.NewHub(t), receiver: rig.NewReceiver(t), Feedwire: rig.New(t, "")}
	p.public = p.Public()
	p.blog.SetHead(p.hub.Links(p.blog.URL))
	p.Configure(hubSettings(p.public) + blogToHook(p.blog, p.receiver))
	return p
}

func (p *pushing) subscribe() rig.Subscriber {
	p.t.Helper()
	p.Start()
	subscriber := p.hub.Await(p.blog.URL, 1)
	awaitPush(p.t, p.Feedwire, "blog", "active")
	return subscriber
}

func awaitPush(t *testing.T, f *rig.Feedwire, feedID, state string) {
	t.Helper()
	rig.Eventually(t, "the push status is "+state, func() bool { return f.FeedStatus(feedID).Push == state })
}

func (p *pushing) push(title string) {
	p.t.Helper()
	p.blog.Publish(title)
	if !p.hub.Publish(p.blog.URL, p.blog.Document()) {
		p.t.Fatalf("the push of %q was not taken", title)
	}
}

func (p *pushing) expect(want ...string) []event.Event {
	p.t.Helper()
	events := rig.Events(p.receiver.Await(len(want)))
	expectEvents(p.t, "the webhook", events, want...)
	return events
}

func TestPushAndPollAnnounceOnce(t *testing.T) {
	t.Parallel()
	p := newPushing(t)
	p.subscribe()
	if status := p.FeedStatus("blog"); status.NextCheck.Sub(status.LastCheck) < 10*time.Hour {
		t.Errorf("a pushed feed is polled again after %v", status.NextCheck.Sub(status.LastCheck))
	}
	p.push("First")
	p.hub.Publish(p.blog.URL, p.blog.Document())
	p.Sync()
	p.blog.Delete("First")
	p.push("Second")
	p.Sync()
	p.Drain()
	for _, e := range p.expect("new First", "deleted First", "new Second") {
		if e.Data.Via != event.Push {
			t.Errorf("%s came via %s", e.Data.Item.Title, e.Data.Via)
		}
	}
}

func TestThinPingsLeadToAPoll(t *testing.T) {
	t.Parallel()
	for name, body := range map[string]string{"empty": "", "no feed": "hub.url=somewhere"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPushing(t)
			p.Configure(hubSettings(p.public) + "schedule: {min: 100ms}\n" + blogToHook(p.blog, p.receiver))
			p.subscribe()
			p.blog.Publish("First")
			if !p.hub.Publish(p.blog.URL, []byte(body)) {
				t.Fatal("the ping was not taken")
			}
			if via := p.expect("new First")[0].Data.Via; via != event.Poll {
				t.Errorf("it came via %s", via)
			}
		})
	}
}

func TestLeaseIsRenewedAcrossARestart(t *testing.T) {
	t.Parallel()
	p := newPushing(t)
	p.hub.Grant(3 * time.Second)
	first := p.subscribe()
	p.Kill()
	p.hub.Grant(time.Hour)
	before := p.hub.Await(p.blog.URL, 1).Verified
	p.Start()
	if renewed := p.hub.Await(p.blog.URL, before+1); renewed.Callback != first.Callback {
		t.Errorf("the callback changed from %s to %s", first.Callback, renewed.Callback)
	}
	p.push("First")
	// It was acknowledged, so it is stored.
	p.Kill()
	p.Start()
	if via := p.expect("new First")[0].Data.Via; via != event.Push {
		t.Errorf("it came via %s", via)
	}
}

func TestSilentHubBringsPollingBack(t *testing.T) {
	t.Parallel()
	p := newPushing(t)
	p.subscribe()
	interval := func() time.Duration {
		status := p.FeedStatus("blog")
		return status.NextCheck.Sub(status.LastCheck)
	}
	trusting := interval()
	p.blog.Add(rig.Article{Title: "Never pushed", Published: time.Now().Add(-time.Hour)})
	p.Sync()
	p.expect("new Never pushed")
	if interval() > trusting/2 {
		t.Errorf("polls are %v apart, and were %v", interval(), trusting)
	}
	p.push("Pushed")
	rig.Eventually(t, "the hub is trusted again", func() bool { return interval() > trusting/2 })
}

func TestDenialAndResubscribing(t *testing.T) {
	t.Parallel()
	p := newPushing(t)
	subscriber := p.subscribe()
	if status, _ := subscriber.Get(url.Values{"hub.mode": {"denied"}, "hub.topic": {subscriber.Topic}, "hub.reason": {"Over quota"}}); status != http.StatusOK {
		t.Fatalf("the denial got %d", status)
	}
	awaitPush(t, p.Feedwire, "blog", "denied")
	if reason := p.FeedStatus("blog").PushReason; !strings.Contains(reason, "Over quota") {
		t.Errorf("the reason is %q", reason)
	}
	p.Call(http.MethodPost, "/feeds/blog/resubscribe", "", nil)
	awaitPush(t, p.Feedwire, "blog", "active")
}

func TestSubscriptionFollowsTheConfiguration(t *testing.T) {
	t.Parallel()
	blog, hub, next, f := rig.NewBlog(t, "Old"), rig.NewHub(t), rig.NewHub(t), rig.New(t, "")
	public := f.Public()
	blog.SetHead(hub.Links(blog.URL))
	f.Start()
	settings := func(publicURL string) {
		f.Put("/settings", fmt.Sprintf(`{"public_url": %q, "network": {"spacing": "0", "allow": ["127.0.0.1"]}}`, publicURL))
	}
	reasonHas := func(text string) {
		rig.Eventually(t, "the status says "+text, func() bool { return strings.Contains(f.FeedStatus("blog").PushReason, text) })
	}
	left := func(h *rig.Hub) {
		rig.Eventually(t, "the hub is left", func() bool { return len(h.Subscribers(blog.URL)) == 0 })
	}
	settings("")
	f.Put("/feeds/blog", fmt.Sprintf(`{"url": %q}`, blog.URL))
	reasonHas("set public_url")
	settings(public + "/wrong")
	reasonHas("409")
	settings(public)
	awaitPush(t, f, "blog", "active")

	blog.SetHead(next.Links(blog.URL))
	f.Sync()
	subscriber := next.Await(blog.URL, 1)
	f.Call(http.MethodDelete, "/feeds/blog", "", nil)
	left(next)
	if status := subscriber.Push(blog.Document(), subscriber.Sign("sha1", blog.Document())); status != http.StatusGone {
		t.Errorf("a push for a removed feed got %d", status)
	}

	f.Put("/feeds/blog", fmt.Sprintf(`{"url": %q}`, blog.URL))
	next.Await(blog.URL, 1)
	f.Put("/feeds/blog", `{"paused": true}`)
	left(next)
	f.Put("/feeds/blog", `{}`)
	next.Await(blog.URL, 1)
}

func TestHubOnAPrivateAddressMustBeAllowed(t *testing.T) {
	t.Parallel()
	p := newPushing(t)
	var requests atomic.Int32
	p.hub.Intercept(func(http.ResponseWriter, *http.Request) bool { return requests.Add(1) < 0 })
	p.Configure(fmt.Sprintf("public_url: %q\n", p.public) + blogToHook(p.blog, p.receiver))
	p.Start()
	rig.Eventually(t, "the status names the cure", func() bool { return strings.Contains(p.FeedStatus("blog").PushReason, "network.allow") })
	if requests.Load() > 0 {
		t.Error("the hub was called")
	}
}

func TestHubGetsNoCredentials(t *testing.T) {
	t.Parallel()
	p := newPushing(t)
	// A hub of the feed's own origin is where they would otherwise go.
	p.blog.SetHead(fmt.Sprintf(`<link rel="hub" href="/hub"/><link rel="self" href=%q/>`, p.blog.URL))
	p.blog.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if isHub, hasLogin := r.URL.Path == "/hub", r.Header.Get("Authorization") != ""; isHub == hasLogin {
			t.Errorf("%s came with login %v", r.URL.Path, hasLogin)
		} else if isHub {
			p.hub.ServeHTTP(w, r)
			return true
		}
		return false
	})
	p.Configure(hubSettings(p.public) + fmt.Sprintf("feeds: [{id: blog, url: %q, auth: {bearer: sesame}}]", p.blog.URL))
	p.subscribe()
}

func TestAnyProcessTakesAPush(t *testing.T) {
	t.Parallel()
	blog, hub, receiver, natsURL := rig.NewBlog(t, "Old"), rig.NewHub(t), rig.NewReceiver(t), rig.NewShardedNATS(t, 16)
	blog.SetHead(hub.Links(blog.URL))
	first, second := rig.Join(t, natsURL, "poller,websub,differ,publisher,console", ""), rig.Join(t, natsURL, "websub", "")
	public := first.Public()
	first.Configure(hubSettings(public) + blogToHook(blog, receiver))
	first.Start()
	second.Start()
	subscriber := hub.Await(blog.URL, 1)
	path := strings.TrimPrefix(subscriber.Callback, public)
	for i, address := range []string{first.URL, second.URL} {
		blog.Publish(fmt.Sprint("Post ", i+1))
		subscriber.Callback = address + path
		rig.Eventually(t, "the push is taken", func() bool {
			return subscriber.Push(blog.Document(), subscriber.Sign("sha1", blog.Document())) == http.StatusAccepted
		})
	}
	expectEvents(t, "the webhook", rig.Events(receiver.Await(2)), "new Post 1", "new Post 2")
}
