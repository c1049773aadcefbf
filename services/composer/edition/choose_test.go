package edition

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/feedwire/feedwire/services/composer/index"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

func TestAnOutputIsWhatSortingEverythingWouldGive(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
	sources := []*catalog.Feed{{ID: "a"}, {ID: "b"}, {ID: "c"}}
	rapid.Check(t, func(t *rapid.T) {
		tx := new(store.Memory).Begin()
		var all []feed.Item // An id starts with its feed's.
		for _, f := range sources {
			changes := &bus.Changes{Via: event.Poll}
			for i := range rapid.IntRange(1, 120).Draw(t, "items") {
				changes.Existing = append(changes.Existing, feed.Item{ID: fmt.Sprint(f.ID, i), Published: day(rapid.IntRange(0, 5).Draw(t, "jitter") - i/3)})
			}
			index.Take(tx, f, changes, nil)
			all = append(all, changes.Existing...)
		}
		some := func(label string) *feed.Item { return &all[rapid.IntRange(0, len(all)-1).Draw(t, label)] }
		picked, excluded, moved := *some("picked"), *some("excluded"), some("moved")
		moved.Published = day(rapid.IntRange(-50, 10).Draw(t, "date"))
		o := &catalog.Output{
			Feeds: []string{catalog.AllFeeds}, Limit: rapid.IntRange(1, 100).Draw(t, "limit"),
			Include: []catalog.Pick{{Feed: picked.ID[:1], Item: picked.ID}}, Exclude: []catalog.Pick{{Feed: excluded.ID[:1], Item: excluded.ID}},
			Overrides: []catalog.Override{{Feed: moved.ID[:1], Item: moved.ID, Published: moved.Published.Format(time.RFC3339)}},
		}

		slices.SortStableFunc(all, func(a, b feed.Item) int { return b.Published.Compare(a.Published) })
		var want, got []string
		for i, item := range slices.DeleteFunc(all, func(item feed.Item) bool { return item.ID == excluded.ID }) {
			if i < o.Limit || item.ID == picked.ID {
				want = append(want, item.ID)
			}
		}
		e, _ := Select(tx, o, sources).Compose("", "")
		for _, entry := range e.Entries {
			got = append(got, entry.ID)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("the output has %v, want %v", got, want)
		}
	})
}
