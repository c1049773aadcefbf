package differ

import (
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/service/servicetest"
	"github.com/feedwire/feedwire/shared/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAQueuedDocumentIsNoBaselineForAnotherFeedOfItsName(t *testing.T) {
	env, shard := servicetest.Open(t, store.DifferLog(1))
	d, entries := &differ{Env: env, shard: shard}, env.Catalog

	fetchFrom := func(host string) (catalog.Ref, *bus.Document) {
		f := &catalog.Feed{ID: "blog", URL: "https://" + host + "/feed.xml"}
		must(t, entries.Save(t.Context(), f))
		body := `<rss version="2.0"><channel><item><title>Welcome to ` + host + `</title></item></channel></rss>`
		return f.Ref(), &bus.Document{Feed: f.ID, Revision: entries.Revision(), Via: event.Poll, Fetched: time.Now(), Body: []byte(body)}
	}
	ref, queued := fetchFrom("old.example")
	must(t, entries.Delete(t.Context(), ref))
	_, first := fetchFrom("new.example")

	must(t, d.handle(t.Context(), queued))
	if out, _ := d.diff(first); !out.Baseline || out.New > 0 {
		t.Errorf("the new feed's first check gave %+v", out)
	}
}

func TestAProbeChangesNothing(t *testing.T) {
	env, shard := servicetest.Open(t, store.DifferLog(1))
	must(t, env.Catalog.Save(t.Context(), &catalog.Feed{ID: "blog", URL: "https://blog.example/feed.xml"}))
	if out, tx := (&differ{Env: env, shard: shard}).diff(&bus.Document{Feed: "blog", Probe: true}); !out.Lost || tx != nil {
		t.Errorf("got %+v and %+v", out, tx)
	}
}

func TestARelativeLinkDoesNotRevealAFeedsToken(t *testing.T) {
	const folder = "https://blog.example/7f3a9c1e5b2d4a68c0de/"
	doc := &bus.Document{Body: []byte(`<rss version="2.0"><channel><item><title>One</title><link>one.html</link></item></channel></rss>`)}
	for private, want := range map[*bool]string{nil: "", new(false): folder + "one.html"} {
		parsed, _, err := compare(new(store.Memory).Begin(), &catalog.Feed{ID: "blog", URL: folder + "feed.xml", Private: private}, doc, changes.Options{})
		if must(t, err); parsed.Entries[0].URL != want {
			t.Errorf("the link is %q, want %q", parsed.Entries[0].URL, want)
		}
	}
}
