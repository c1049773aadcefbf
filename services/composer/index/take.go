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

// The bound of one source. Items that were picked by hand may exceed it.
const (
	MaxItems = catalog.MaxOutputLimit
	MaxBytes = 64 << 20

	maxNames = 6
)

// update is one check's work on a Source.
type update struct {
	*Source
	tx      *store.Tx
	checked time.Time
	known   map[string]*Row
	added   []Row
}

// Take applies what a check of a feed changed, and reports whether that was anything.
// Outputs are those that draw on the feed.
func Take(tx *store.Tx, f *catalog.Feed, changes *bus.Changes, outputs []*catalog.Output) bool {
	u := &update{Source: Load(tx, f), tx: tx, checked: changes.Checked, known: map[string]*Row{}}
	if u.Source == nil {
		forget(tx, f.ID)
		u.Source = &Source{Feed: f.ID, URL: Name(f.URL)}
	}
	for i := range u.Rows {
		u.known[u.Rows[i].ID] = &u.Rows[i]
	}
	deleted := u.takeEvents(changes.Events)
	for _, item := range changes.Existing {
		// A push may render an item more thinly than a poll, and a stale cache may show an older version.
		row := u.known[item.ID]
		if row == nil || changes.Via == event.Poll && (item.Modified.IsZero() || item.Modified.UnixMilli() >= row.Modified) {
			u.put(item)
		} else {
			row.Orphaned = false
		}
	}
	u.Rows = append(u.added, u.Rows...)
	u.remove(deleted)
	if changes.Channel != nil {
		u.Channel, u.Whole = *changes.Channel, u.Whole || len(changes.For) > 0
		u.markOrphans(changes.Listed)
	}
	u.Whole = u.Whole && len(outputs) > 0 // Only an output has every change logged.
	u.remove(u.beyondBound(outputs))

	u.saveRows(tx)
	before, _ := tx.Get(sourcePrefix + f.ID)
	after := codec.Marshal(u.Source)
	if bytes.Equal(before, after) {
		return false
	}
	tx.Put(sourcePrefix+f.ID, after)
	return true
}

// takeEvents goes from the newest, so that an item's last event counts and additions are in a feed's order.
func (u *update) takeEvents(events []bus.Change) (deleted map[string]bool) {
	deleted = map[string]bool{}
	for _, change := range slices.Backward(events) {
		var e event.Event
		u.tx.Fail(json.Unmarshal(change.JSON, &e))
		if _, decided := deleted[e.Data.Item.ID]; decided {
			continue
		}
		if deleted[e.Data.Item.ID] = change.Kind == event.Deleted; change.Kind != event.Deleted {
			u.put(e.Data.Item)
		}
	}
	return deleted
}

func (u *update) put(item feed.Item) {
	row := u.known[item.ID]
	if row == nil {
		u.added = append(u.added, Row{ID: item.ID, Date: cmp.Or(item.Modified, u.checked).UnixMilli()})
		row = &u.added[len(u.added)-1]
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
		present[id] = true
	}
	for i := range u.Rows {
		u.Rows[i].Orphaned = !present[u.Rows[i].ID]
	}
}

func (u *update) remove(ids map[string]bool) {
	u.Rows = slices.DeleteFunc(u.Rows, func(row Row) bool {
		if ids[row.ID] {
			u.tx.Delete(u.itemKey(row.ID))
		}
		return ids[row.ID]
	})
}

// beyondBound chooses what must go: orphans before listed items, and the oldest first.
func (u *update) beyondBound(outputs []*catalog.Output) map[string]bool {
	count, size := len(u.Rows), 0
	for _, row := range u.Rows {
		size += row.Size
	}
	if count <= MaxItems && size <= MaxBytes {
		return nil
	}
	picked := map[uint64]bool{}
	for _, o := range outputs {
		for _, pick := range o.Include {
			if pick.Feed == u.Feed {
				picked[Name(pick.Item)] = true
			}
		}
	}
	rows := slices.Clone(u.Rows)
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(b.Date, a.Date) })
	going := map[string]bool{}
	for _, orphans := range []bool{true, false} {
		for _, row := range slices.Backward(rows) {
			over := count > MaxItems || size > MaxBytes
			if over && row.Orphaned == orphans && !slices.ContainsFunc(row.AllNames(), func(name uint64) bool { return picked[name] }) {
				going[row.ID], count, size = true, count-1, size-row.Size
			}
		}
	}
	return going
}
