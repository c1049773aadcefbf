package composer

import (
	"sync"
	"testing"

	"github.com/google/uuid"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/bus/bustest"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/service/servicetest"
	"github.com/feedwire/feedwire/shared/store"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newComposer(t testing.TB) *composer {
	t.Helper()
	env, shard := servicetest.Open(t, store.Log{Name: name})
	check(t, env.Catalog.Save(t.Context(), &catalog.Feed{ID: "show", URL: "https://show.example/feed"}))
	return &composer{Env: env, shard: shard, running: t.Context()}
}

func TestRequestsAfterAChangeShareOneBuild(t *testing.T) {
	c := newComposer(t)
	check(t, c.Catalog.Save(t.Context(), &catalog.Output{ID: "all", Feeds: []string{"show"}}))
	for round, id := range []string{"a", "b"} {
		record := codec.Marshal(bus.Changes{Feed: event.Feed{ID: "show"}, Via: event.Poll, Existing: []feed.Item{{ID: id, Title: id}}})
		check(t, c.take(t.Context(), store.Batch{Records: [][]byte{record}}))
		var requests sync.WaitGroup
		builds, documents := make([]*build, 100), make([]*document, 100)
		for i := range builds {
			requests.Go(func() {
				if builds[i], _ = c.current("all"); builds[i] != nil {
					documents[i] = builds[i].documents[".xml"]()
				}
			})
		}
		requests.Wait()
		for i, b := range builds {
			if b == nil || b != builds[0] || documents[i] != documents[0] || b.status.Items != round+1 {
				t.Fatalf("request %d got %+v, and the first %+v", i, b, builds[0])
			}
		}
	}
}

func TestPodcastGUIDIsAssignedOnce(t *testing.T) {
	if got := uuid.NewSHA1(podcastNamespace, []byte("podnews.net/rss")).String(); got != "9b024349-ccf0-5f69-a609-6b82873eab3c" {
		t.Errorf("the published example gives %s", got)
	}
	c, want := newComposer(t), uuid.NewSHA1(podcastNamespace, []byte("first.example/out/all.xml")).String()
	for _, publicURL := range []string{"https://first.example", "https://second.example"} {
		check(t, c.Catalog.Save(t.Context(), &catalog.Settings{PublicURL: publicURL}, &catalog.Output{ID: "all", Feeds: []string{"show"}}))
		b, err := c.current("all")
		if check(t, err); b.status.GUID != want {
			t.Errorf("at %s the guid is %s, want %s", publicURL, b.status.GUID, want)
		}
	}
}

func TestWithoutOutputsTheLogIsStillPassed(t *testing.T) {
	c := newComposer(t)
	differ, err := c.DB.OpenShard(t.Context(), c.Bus, store.DifferLog(1), 0)
	check(t, err)
	tx := differ.Begin()
	tx.Emit([]byte("a record that would fail if it were read"))
	check(t, differ.Commit(tx))
	differ.Close()

	stopped := make(chan error)
	go func() { stopped <- c.follow(t.Context()) }()
	t.Cleanup(func() { t.Log(<-stopped) })
	bustest.Eventually(t, "the log is passed", func() bool {
		passed, err := c.Bus.Meta.Get(t.Context(), "passed.differ."+store.ComposerFollower)
		return err == nil && string(passed.Value()) == "2"
	})
}
