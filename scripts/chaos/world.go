package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/fetch"
)

const (
	blogCount   = 6   // The even ones have a hub.
	listedCount = 200 // Two minutes of articles, at the default gap.
)

// world is the blogs that feedwire watches, and the accounts that it posts to.
type world struct {
	t        rig.T
	random   *rand.Rand
	blogs    []*rig.Blog
	hub      *rig.Hub
	receiver *rig.Receiver
	social   *accountstest.Server

	mu        sync.Mutex
	articles  [][]string // Each blog's titles, in order.
	published map[string]time.Time
}

func newWorld(t rig.T) *world {
	w := &world{
		t: t, random: rand.New(rand.NewPCG(*seed, 0)), hub: rig.NewHub(t), receiver: rig.NewReceiver(t), social: accountstest.Start(t, "mastodon"),
		articles: make([][]string, blogCount), published: map[string]time.Time{},
	}
	for i := range blogCount {
		blog := rig.NewBlog(t, "Before")
		if blog.Window = listedCount; i%2 == 0 {
			blog.SetHead(w.hub.Links(blog.URL))
		}
		w.blogs = append(w.blogs, blog)
	}
	return w
}

// config has the blogs polled often, so that a fault always meets work under way.
// Only the hub's port is allowed besides, so that other loopback servers are not.
func (w *world) config(publicURL string) string {
	social := map[string]string{"id": "social", "type": w.social.Type}
	maps.Copy(social, w.social.Settings)
	account, _ := json.Marshal(social)
	var config strings.Builder
	fmt.Fprintf(&config, `public_url: %s
network: {spacing: 0, allow: [%q]}
accounts: [%s, %s]
automations: [{id: all, projects: [blogs], accounts: [hook, social], template: "{{.title}}", max_per_check: 0}]
outputs: [{id: all, projects: [blogs], title: All, limit: 20}]
feeds:
`, publicURL, fetch.Host(w.hub.URL), w.receiver.Account("hook"), account)
	for i, blog := range w.blogs {
		fmt.Fprintf(&config, "  - {id: blog%d, project: blogs, url: %q, every: %s}\n", i, blog.URL, []string{"2s", "200ms"}[i%2])
	}
	return config.String()
}

// single starts one feedwire with everything in it.
func (w *world) single(prepare ...func(*rig.Feedwire)) *rig.Feedwire {
	feedwire := rig.New(w.t, "")
	feedwire.Configure(w.config(feedwire.Public()))
	for _, step := range prepare {
		step(feedwire)
	}
	feedwire.Start()
	w.awaitBaseline(feedwire)
	return feedwire
}

func (w *world) awaitBaseline(console *rig.Feedwire) {
	for i := range w.blogs {
		rig.Eventually(w.t, "the feeds are being watched", func() bool {
			status := console.FeedStatus(fmt.Sprint("blog", i))
			return !status.LastSuccess.IsZero() && (i%2 == 1 || status.Push == "active")
		})
	}
}

// publish adds articles and pushes them until stop is called.
func (w *world) publish() (stop func()) {
	ctx, cancel := context.WithCancel(w.t.Context())
	random := rand.New(rand.NewPCG(*seed, w.random.Uint64()))
	var running sync.WaitGroup
	changed := make([]chan struct{}, blogCount)
	for i, blog := range w.blogs {
		changed[i] = make(chan struct{}, 1)
		running.Go(func() {
			for range changed[i] {
				w.hub.Publish(blog.URL, blog.Document())
			}
		})
	}
	running.Go(func() {
		for agenda.Pause(ctx, *articleGap) {
			i := random.IntN(blogCount)
			if w.add(i); len(changed[i]) == 0 {
				changed[i] <- struct{}{}
			}
		}
		for _, c := range changed {
			close(c)
		}
	})
	stop = sync.OnceFunc(func() { cancel(); running.Wait() })
	w.t.Cleanup(stop)
	return stop
}

func (w *world) add(blog int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	title := fmt.Sprintf("blog%d article %d", blog, len(w.articles[blog])+1)
	w.articles[blog], w.published[title] = append(w.articles[blog], title), time.Now()
	w.blogs[blog].Publish(title)
}

func (w *world) pause(d time.Duration) {
	if !agenda.Pause(w.t.Context(), d) {
		w.t.Fatalf("interrupted")
	}
}

// longestDelay waits for the webhooks of all articles so far, and returns the
// longest that one published since a time took.
func (w *world) longestDelay(since time.Time) (longest time.Duration) {
	w.mu.Lock()
	missing := maps.Clone(w.published)
	w.mu.Unlock()
	for seen := 0; len(missing) > 0; {
		deliveries := w.receiver.Await(seen + 1)
		for _, delivery := range deliveries[seen:] {
			if at, awaited := missing[delivery.Event.Data.Item.Title]; awaited && at.After(since) {
				longest = max(longest, delivery.At.Sub(at))
			}
			delete(missing, delivery.Event.Data.Item.Title)
		}
		seen = len(deliveries)
	}
	return longest.Round(10 * time.Millisecond)
}

// verify is called once publishing has stopped.
func (w *world) verify(console *rig.Feedwire, readerURL string) {
	w.longestDelay(time.Time{})
	console.Sync()
	console.Drain()
	total, deliveries := len(w.published), w.receiver.Await(0)
	items, stored := rig.TimeItems(w.t, readerURL, total)
	w.expectOnceInOrder("ITEMS", titlesOf(items))
	w.expectOnceInOrder("the webhook", titlesOf(rig.Events(deliveries)))
	var posts []string
	for _, post := range w.social.Posts() {
		posts = append(posts, post.Text)
	}
	w.expectOnceInOrder("the social account", posts)
	var slowest time.Duration
	for i, item := range items {
		slowest = max(slowest, stored[i].Sub(w.published[item.Data.Item.Title]))
	}
	pushed := len(slices.DeleteFunc(items, func(e event.Event) bool { return e.Data.Via != event.Push }))
	if !w.t.Failed() {
		fmt.Printf("  %d articles, %d of them by push: each once and in order in ITEMS and on both accounts; %d webhooks were repeated under their id\n",
			total, pushed, len(deliveries)-total)
		fmt.Printf("  the slowest reached ITEMS after %v\n", slowest.Round(10*time.Millisecond))
	}
}

func titlesOf(events []event.Event) (titles []string) {
	for _, line := range rig.Describe(events) {
		titles = append(titles, strings.TrimPrefix(line, "new "))
	}
	return titles
}

func (w *world) expectOnceInOrder(where string, titles []string) {
	next := make([]int, blogCount)
	for _, title := range titles {
		var blog, number int
		if _, err := fmt.Sscanf(title, "blog%d article %d", &blog, &number); err != nil || number != next[blog]+1 {
			w.t.Errorf("%s has %q after article %d", where, title, next[blog])
		}
		next[blog] = max(next[blog], number)
	}
	if len(titles) != len(w.published) {
		w.t.Errorf("%s has %d of %d articles", where, len(titles), len(w.published))
	}
}
