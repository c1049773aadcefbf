package acceptance

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// The numbers are those of websub.rocks's subscriber tests. Its 101, tags in an
// HTML page, is with feed.PageHubs.
func TestWebSubRocksDiscovery(t *testing.T) {
	t.Parallel()
	hub, decoy, mux := rig.NewHub(t), rig.NewHub(t), http.NewServeMux()
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)
	links := func(hubURL, path string) string {
		return fmt.Sprintf(`<atom:link rel="hub" href=%q/><atom:link rel="self" href="%s%s"/>`, hubURL, site.URL, path)
	}
	const namespaces = `xmlns:atom="http://www.w3.org/2005/Atom"`
	atom := func(head string) string {
		return `<feed xmlns="http://www.w3.org/2005/Atom" ` + namespaces + `><title>T</title>` + head + `</feed>`
	}
	header := func(path string) []string {
		return []string{fmt.Sprintf(`<%s>; rel="hub"`, hub.URL), fmt.Sprintf(`<%s>; rel="self"`, path)}
	}
	mux.Handle("/moved-201", http.RedirectHandler("/201", http.StatusFound))
	mux.Handle("/moved-202", http.RedirectHandler("/202", http.StatusMovedPermanently))
	mux.Handle("/hub-203", http.RedirectHandler(hub.URL, http.StatusTemporaryRedirect))
	mux.Handle("/hub-204", http.RedirectHandler(hub.URL, http.StatusPermanentRedirect))
	scenarios := map[string]struct {
		start, topic, body string // The first two default to the scenario's own path.
		links              []string
	}{
		"100": {links: header("/100"), body: atom("")},
		"102": {body: atom(links(hub.URL, "/102"))},
		"103": {body: `<rss version="2.0" ` + namespaces + `><channel><title>T</title>` + links(hub.URL, "/103") + `</channel></rss>`},
		"104": {links: header("/104"), body: atom(links(decoy.URL, "/decoy"))},
		"200": {topic: "/200?self=other", body: atom(links(hub.URL, "/200?self=other"))},
		"201": {start: "/moved-201", body: atom(links(hub.URL, "/201"))},
		"202": {start: "/moved-202", body: atom(links(hub.URL, "/202"))},
		"203": {body: atom(links(site.URL+"/hub-203", "/203"))},
		"204": {body: atom(links(site.URL+"/hub-204", "/204"))},
		"json": {body: fmt.Sprintf(`{"version": "https://jsonfeed.org/version/1.1", "title": "T", "items": [], "feed_url": "%s/json",
			"hubs": [{"type": "WebSub", "url": %q}]}`, site.URL, hub.URL)},
	}
	f := rig.New(t, "")
	config := hubSettings(f.Public()) + "feeds:\n"
	for id, s := range scenarios {
		mux.HandleFunc("/"+id, func(w http.ResponseWriter, _ *http.Request) {
			w.Header()["Link"] = s.links
			w.Header().Set("Content-Type", "text/xml")
			fmt.Fprint(w, s.body)
		})
		config += fmt.Sprintf("  - {id: %q, url: %q}\n", id, site.URL+cmp.Or(s.start, "/"+id))
	}
	f.Configure(config)
	f.Start()

	for i, id := range slices.Sorted(maps.Keys(scenarios)) {
		t.Run(id, func(t *testing.T) {
			awaitPush(t, f, id, "active")
			if !hub.Publish(site.URL+cmp.Or(scenarios[id].topic, "/"+id), []byte(atom(`<entry><id>urn:one</id><title>Pushed</title></entry>`))) {
				t.Fatal("the push was not taken")
			}
			if got := f.Items(i + 1)[i].Data; got.Feed.ID != id || got.Item.Title != "Pushed" {
				t.Errorf("got %q from feed %s", got.Item.Title, got.Feed.ID)
			}
		})
	}
	if len(decoy.Subscribers(site.URL+"/decoy"))+len(decoy.Subscribers(site.URL+"/104")) > 0 {
		t.Error("104: the body's hub was used")
	}
}

func TestWebSubRocks205WrongVerification(t *testing.T) {
	t.Parallel()
	p := newPushing(t)
	var tried atomic.Bool
	p.hub.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		s := p.hub.SubscriberOf(r)
		for _, wrong := range []url.Values{
			{"hub.mode": {"subscribe"}, "hub.topic": {s.Topic + "/other"}, "hub.challenge": {"abc"}, "hub.lease_seconds": {"86400"}},
			{"hub.mode": {"unsubscribe"}, "hub.topic": {s.Topic}, "hub.challenge": {"abc"}},
			{"hub.mode": {"denied"}, "hub.topic": {s.Topic + "/other"}},
		} {
			if status, answer := s.Get(wrong); status != http.StatusNotFound || strings.Contains(answer, "abc") {
				t.Errorf("%v got %d %q", wrong, status, answer)
			}
		}
		tried.Store(true)
		return false
	})
	if p.subscribe(); !tried.Load() {
		t.Error("no wrong verification was tried")
	}
}

func TestWebSubRocksDelivery(t *testing.T) {
	t.Parallel()
	p := newPushing(t)
	s := p.subscribe()
	forged := bytes.ReplaceAll(bytes.ReplaceAll(p.blog.Document(), []byte("Old"), []byte("Forged")), []byte("posts/1"), []byte("posts/99"))
	guess := s
	guess.Callback = s.Callback[:len(s.Callback)-1] + "x"
	for name, c := range map[string]struct{ got, want int }{
		"301: a wrong signature": {s.Push(forged, s.Sign("sha256", p.blog.Document())), http.StatusAccepted},
		"an unknown method":      {s.Push(forged, "md5=00"), http.StatusAccepted},
		"302: no signature":      {s.Push(forged, ""), http.StatusForbidden},
		"a guessed callback":     {guess.Push(forged, s.Sign("sha256", forged)), http.StatusNotFound},
	} {
		if c.got != c.want {
			t.Errorf("%s got %d, want %d", name, c.got, c.want)
		}
	}
	// The refusal may close the connection before its answer is read.
	huge := slices.Concat(forged, bytes.Repeat([]byte(" "), 8<<20))
	if status := s.Push(huge, s.Sign("sha256", huge)); status != http.StatusRequestEntityTooLarge && status != 0 {
		t.Errorf("an oversized push got %d", status)
	}
	for _, method := range []string{"sha1", "sha256", "sha384", "sha512"} {
		p.blog.Publish(method)
		if status := s.Push(p.blog.Document(), s.Sign(method, p.blog.Document())); status/100 != 2 {
			t.Errorf("300: a push signed with %s got %d", method, status)
		}
	}
	p.expect("new sha1", "new sha256", "new sha384", "new sha512")
}
