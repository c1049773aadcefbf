package changes_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/services/differ/changes/replay"
)

func TestOnlyLongDepartedItemsAreForgotten(t *testing.T) {
	w, f := watch(t), replay.Feed{ID: "blog", Source: source}
	const pinned = 1
	countNew := func(from, to int) int {
		items := []item{{guid: fmt.Sprint(pinned), title: "Pinned"}}
		for n := from; n < to; n++ {
			items = append(items, item{guid: fmt.Sprint(n), title: fmt.Sprint("Note ", n)})
		}
		result, err := f.Poll(document(items...), w.now)
		w.must(err)
		return len(result.Changes)
	}
	countNew(10, 20)
	countNew(20, 30)
	w.wait(400 * 24 * time.Hour)
	countNew(100, 10_300)
	if got := countNew(20, 30); got != 0 {
		t.Errorf("%d items that left just now were forgotten", got)
	}
	if got := countNew(10, 20); got != 10 {
		t.Errorf("%d of 10 long-departed items were forgotten", got)
	}

	tx := f.Store.Begin()
	changes.Forget(tx, f.ID)
	tx.Scan("", "", func(key string, _ []byte) bool {
		t.Errorf("Forget left %s", key)
		return false
	})
}
