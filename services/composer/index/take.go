package index

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

const maxNames = 6

// update is one pass over a Source, which reads only the blocks that it needs.
type update struct {
	*Source
	tx *store.Tx

	read    [][]Row         // By block, and nil until it is needed.
	known   map[string]*Row // Those read or added, by id.
	added   []*Row
	removed map[string]bool
}

func newUpdate(tx *store.Tx, s *Source) *update {
	return &update{Source: s, tx: tx, read: make([][]Row, len(s.Blocks)), known: map[string]*Row{}, removed: map[string]bool{}}
}

// Take applies what a check of a feed changed, and reports whether that was anything.
// Outputs are those that draw on the feed.
func Take(tx *store.Tx, f *catalog.Feed, changes *bus.Changes, outputs []*catalog.Output) bool {
	s := Load(tx, f)
	before, stored := tx.Get(sourcePrefix + f.ID)
	if s == nil {
		if s = (&Source{Feed: f.ID, URL: Name(f.URL)}); stored {
			forget(tx, f.ID)
		}
	}
	newUpdate(tx, s).apply(changes)
	s.Whole = s.Whole && len(outputs) > 0 // Only an output has every change logged.
	s.keepToBound(tx, outputs)

	after := codec.Marshal(s)
	if bytes.Equal(before, after) {
		return false
	}
	tx.Put(sourcePrefix+f.ID, after)
	return true
}

func (u *update) apply(changes *bus.Changes) {
	for block, summary := range u.Summaries {
		if summary.Listed > 0 && changes.Channel != nil { // Its rows may have become orphans.
			u.rowsAt(block)
		}
	}
	u.takeEvents(changes)
	for _, item := range changes.Existing {
		// A push may render an item more thinly than a poll, and a stale cache may show an older version.
		row := u.find(item.ID)
		if row == nil || changes.Via == event.Poll && (item.Modified.IsZero() || item.Modified.UnixMilli() >= row.Modified) {
			u.put(item, changes.Checked)
		} else {
			row.Orphaned = false
		}
	}
	if changes.Channel != nil {
		u.Channel, u.Whole = *changes.Channel, u.Whole || len(changes.For) > 0
		u.markOrphans(changes.Listed)
	}
	u.saveRows()
}

// takeEvents goes from the newest, so that an item's last event counts and additions are in a feed's order.
func (u *update) takeEvents(changes *bus.Changes) {
	decided := map[string]bool{}
	for _, change := range slices.Backward(changes.Events) {
		var e event.Event
		u.tx.Fail(json.Unmarshal(change.JSON, &e))
		item := e.Data.Item
		switch {
		case decided[item.ID]:
		case change.Kind != event.Deleted:
			u.put(item, changes.Checked)
		case u.find(item.ID) != nil:
			u.removed[item.ID] = true
		}
		decided[item.ID] = true
	}
}

func (u *update) put(item feed.Item, checked time.Time) {
	row := u.find(item.ID)
	if row == nil {
		row = &Row{ID: item.ID, Date: cmp.Or(item.Modified, checked).UnixMilli()}
		u.added, u.known[item.ID] = append(u.added, row), row
	}
	value, err := json.Marshal(item)
	u.tx.Fail(err)
	hash := xxh3.Hash(value)
	if row.Orphaned = false; row.Hash == hash {
		return
	}
	u.tx.Put(u.itemKey(item.ID), value)
	row.Hash, row.Size = hash, len(value)
	if !item.Published.IsZero() {
		row.Date = item.Published.UnixMilli()
	}
	if !item.Modified.IsZero() {
		row.Modified = item.Modified.UnixMilli()
	}
	for _, name := range []string{item.GUID, item.URL} {
		if name != "" && !slices.Contains(row.Names, Name(name)) {
			row.Names = append(row.Names, Name(name))
		}
	}
	// The first names and the latest are the likeliest to have been picked.
	if extra := len(row.Names) - maxNames; extra > 0 {
		row.Names = slices.Delete(row.Names, 2, 2+extra)
	}
}

func (u *update) markOrphans(listed []string) {
	present := make(map[string]bool, len(listed))
	for _, id := range listed {
		present[id] = u.find(id) != nil
	}
	for id, row := range u.known {
		row.Orphaned = !present[id]
	}
}
