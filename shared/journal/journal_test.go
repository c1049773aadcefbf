package journal

import (
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/store"
)

func TestListingAndTrimming(t *testing.T) {
	tx := new(store.Memory).Begin()
	for i, feed := range []string{"a", "ab", "a", "ab", "a"} {
		Add(tx, Entry{Feed: feed, Item: string(rune('0' + i)), Outcome: []string{"posted", "failed"}[i/3]})
	}
	expect := func(q Query, want string) (last string) {
		t.Helper()
		entries, err := List(tx, q)
		got := ""
		for _, entry := range entries {
			got, last = got+entry.Item, entry.ID
		}
		if err != nil || got != want {
			t.Errorf("List(%+v) = %q, %v; want %q", q, got, err, want)
		}
		return last
	}
	expect(Query{Limit: 9}, "43210")
	expect(Query{Limit: 9, Outcome: "posted"}, "210")
	last := expect(Query{Limit: 2, Feed: "a"}, "42")
	expect(Query{Limit: 2, Feed: "a", After: last}, "0")

	trim(tx, time.Now(), 3)
	expect(Query{Limit: 9, Feed: "a"}, "42")
	Trim(tx, time.Now().Add(MaxAge+time.Minute))
	tx.Scan("", "", func(key string, _ []byte) bool {
		t.Errorf("%s outlived the journal's bound", key)
		return true
	})
}
