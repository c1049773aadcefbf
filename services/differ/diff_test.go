package differ

import (
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/bus/bustest"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/secret"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAQueuedDocumentIsNoBaselineForAnotherFeedOfItsName(t *testing.T) {
	b := bustest.New(t, 1)
	entries, err := catalog.Open(t.Context(), b, secret.NewKey("key"), catalog.Rules{})
	must(t, err)
	db, err := store.Open(t.TempDir())
	must(t, err)
	defer func() { must(t, db.Close()) }()
	shard, err := db.OpenShard(t.Context(), b, store.DifferLog(1), 0)
	must(t, err)
	defer shard.Close()
	d := &differ{Env: service.Env{Bus: b, Catalog: entries}, shard: shard}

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
