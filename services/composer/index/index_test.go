package index

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

var (
	blog  = &catalog.Feed{ID: "blog", URL: "https://blog.example/feed"}
	start = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
)

func polled(items ...feed.Item) *bus.Changes {
	changes := &bus.Changes{Via: event.Poll, Checked: start, Channel: &bus.Channel{}, Existing: items}
	for _, item := range items {
		changes.Listed = append(changes.Listed, item.ID)
	}
	return changes
}

func begin() *store.Tx { return new(store.Memory).Begin() }

func allRows(tx *store.Tx) (rows []Row) {
	s := Load(tx, blog)
	for block := range s.Blocks {
		rows = append(rows, s.Rows(tx, block)...)
	}
	return rows
}

func TestBlocksHoldWhatAPlainListWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tx, orphaned := begin(), map[string]bool{}
		var order []string
		for range 8 {
			var listed []feed.Item
			first, gone := rapid.IntRange(0, 200).Draw(t, "first"), fmt.Sprint(rapid.IntRange(0, 250).Draw(t, "gone"))
			for i := range rapid.IntRange(0, 80).Draw(t, "count") {
				listed = append(listed, feed.Item{ID: fmt.Sprint(first + i), Published: start.AddDate(0, 0, first+i)})
			}
			changes := polled(slices.DeleteFunc(listed, func(item feed.Item) bool { return item.ID == gone })...)
			changes.Events = []bus.Change{{Kind: event.Deleted, JSON: event.Event{Data: event.Data{Item: feed.Item{ID: gone}}}.JSON()}}
			// A poll leaves out the items that it has read before.
			changes.Existing = slices.DeleteFunc(changes.Existing, func(item feed.Item) bool { return slices.Contains(order, item.ID) })
			Take(tx, blog, changes, nil)

			order = slices.DeleteFunc(append(polled(changes.Existing...).Listed, order...), func(id string) bool { return id == gone })
			for _, id := range order {
				orphaned[id] = !slices.Contains(changes.Listed, id)
			}
			rows, s := allRows(tx), Load(tx, blog)
			if !slices.EqualFunc(rows, order, func(row Row, id string) bool { return row.ID == id && row.Orphaned == orphaned[id] }) {
				t.Fatalf("the rows are %v, want %v", rows, order)
			}
			keys := 0
			tx.Scan("", "", func(string, []byte) bool { keys++; return true })
			if want := 1 + len(s.Blocks) + len(rows); keys != want {
				t.Fatalf("%d keys are stored, want %d", keys, want)
			}
			if rapid.Bool().Draw(t, "without summaries") {
				s.Summaries = nil
				tx.Save(sourcePrefix+blog.ID, s)
			}
		}
	})
}

func TestPushesAndStaleCachesSpoilNothing(t *testing.T) {
	tx, full := begin(), feed.Item{ID: "a", Content: "In full", Modified: start}
	Take(tx, blog, polled(full, feed.Item{ID: "b"}), nil)
	for name, changes := range map[string]*bus.Changes{
		"a thin push":   {Via: event.Push, Existing: []feed.Item{{ID: "a", Modified: start}}},
		"an older copy": polled(feed.Item{ID: "a", Content: "A draft", Modified: start.Add(-time.Hour)}, feed.Item{ID: "b"}),
		"the same poll": polled(full, feed.Item{ID: "b"}),
	} {
		if Take(tx, blog, changes, nil) {
			t.Errorf("%s changed the index to %+v", name, Load(tx, blog))
		}
	}
}

func TestItemKeepsItsFirstGUIDAsAName(t *testing.T) {
	tx := begin()
	for i := range 20 {
		Take(tx, blog, polled(feed.Item{ID: "a", GUID: fmt.Sprint("guid-", i)}), nil)
	}
	names := Load(tx, blog).Rows(tx, 0)[0].Names
	if len(names) > maxNames || !slices.Contains(names, Name("guid-0")) || !slices.Contains(names, Name("guid-19")) {
		t.Errorf("its names are %v", names)
	}
}

func TestBoundTakesTheOldestOrphansButNoPicks(t *testing.T) {
	items := make([]feed.Item, MaxItems+2)
	for i := range items {
		items[i] = feed.Item{ID: fmt.Sprint(i), Published: start.Add(time.Duration(i) * time.Hour)}
	}
	tx, outputs := begin(), []*catalog.Output{{Include: []catalog.Pick{{Feed: "blog", Item: "1"}}}}
	Take(tx, blog, polled(items[:MaxItems]...), outputs)
	Take(tx, blog, polled(items[0], items[MaxItems], items[MaxItems+1]), outputs)
	source, count := Load(tx, blog), len(allRows(tx))
	for id, want := range map[string]bool{"0": true, "1": true, "2": false, "3": false, "4": true} {
		if _, kept := source.Item(tx, id); kept != want || count != MaxItems {
			t.Errorf("item %s: kept is %v, among %d", id, kept, count)
		}
	}
}

func TestAnotherAddressUnderTheSameIDStartsEmpty(t *testing.T) {
	tx, other := begin(), &catalog.Feed{ID: "blog", URL: "https://other.example/feed"}
	Take(tx, blog, polled(feed.Item{ID: "a"}), nil)
	if Load(tx, other) != nil {
		t.Fatal("it has the earlier feed's items")
	}
	Take(tx, other, polled(), nil)
	if _, kept := Load(tx, other).Item(tx, "a"); kept {
		t.Error("the earlier feed's item is still stored")
	}
}

func TestUnusedSourceIsForgottenAfterAWhile(t *testing.T) {
	tx := begin()
	Take(tx, blog, polled(feed.Item{ID: "a"}), nil)
	for _, step := range []struct {
		day        int
		used, kept bool
	}{{0, false, true}, {5, true, true}, {10, false, true}, {16, false, true}, {18, false, false}} {
		Review(tx, "blog", step.used, start.AddDate(0, 0, step.day))
		if _, kept := tx.Get(itemPrefix + "blog/a"); kept != step.kept || Has(tx, "blog") != step.kept {
			t.Errorf("day %d: kept is %v", step.day, kept)
		}
	}
}
