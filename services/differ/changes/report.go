package changes

import (
	"cmp"
	"slices"

	"github.com/feedwire/feedwire/shared/event"
)

// found is a change before it has its place in the sending order.
type found struct {
	Change
	item *record
	date int64
	rank int
}

// announce sends a row, or the item held for it, as new or updated.
func (c *check) announce(r *record, i int, kind event.Kind, reason Reason) {
	s := &c.sightings[i]
	change := Change{Kind: kind, Reason: reason, Revived: r.Deleted != 0 && !r.Stillborn}
	if s.entry != nil {
		change.Item = s.entry.Item()
	} else {
		change.Item = *r.Held
	}
	r.Deleted, r.Stillborn = 0, false
	r.stopWaiting()
	s.kind, s.reason = kind, reason
	c.emit(r, change)
}

func (c *check) emit(r *record, change Change) {
	r.Events++
	change.ID, change.Item.ID = c.eventID(r, change.Kind), c.itemID(r.serial)
	c.found = append(c.found, found{Change: change, item: r})
}

func (c *check) explain(d Decision, s serial) {
	if c.Explain {
		d.ItemID = c.itemID(s)
		c.result.Decisions = append(c.result.Decisions, d)
	}
}

// report fills in the result, once the state is final.
func (c *check) report() {
	c.result.Feed = event.Feed{Title: c.Title, Link: c.Link}
	c.result.NextExpiry = instant(c.NextExpiry)
	c.result.Watch = !c.Emptied && slices.ContainsFunc(c.Rows, func(r row) bool { return r.state&rowWatched != 0 })
	c.result.Changes = c.inSendingOrder()
	if !c.Explain && !c.Existing {
		return
	}
	for i := range c.rows {
		row, s := &c.rows[i], &c.sightings[i]
		if c.Explain {
			r := c.record(row.serial)
			d := Decision{Title: r.Title, URL: r.URL, Match: s.match, Kind: s.kind, Reason: s.reason}
			if s.entry != nil {
				d.Title, d.URL = s.entry.Title, s.entry.URL
			}
			c.explain(d, row.serial)
		}
		if c.Existing && !s.copied && c.lives(row) {
			c.listExisting(row, s)
		}
	}
}

func (c *check) lives(row *row) bool {
	if r := c.records[row.serial]; r != nil {
		return r.Deleted == 0
	}
	return row.state&rowDeleted == 0
}

func (c *check) listExisting(row *row, s *sighting) {
	id := c.itemID(row.serial)
	if !c.partial {
		c.result.ListedIDs = append(c.result.ListedIDs, id)
	}
	if s.entry != nil && s.kind == "" && (!c.partial || !s.steady) {
		item := s.entry.Item()
		item.ID = id
		c.result.Existing = append(c.result.Existing, item)
	}
}

// inSendingOrder sorts the changes by publication date. The document's own order
// breaks ties, and an undated entry follows the one that it was listed after.
func (c *check) inSendingOrder() []Change {
	if len(c.found) > 1 {
		dates := c.datesInOrder()
		for i := range c.found {
			f := &c.found[i]
			f.date, f.rank = f.item.latest().date(), -1
			if at, listed := c.speaker[f.item.serial]; listed {
				f.date, f.rank = dates[at], c.age(at)
			}
		}
		slices.SortStableFunc(c.found, func(a, b found) int {
			return cmp.Or(cmp.Compare(a.date, b.date), cmp.Compare(a.rank, b.rank))
		})
	}
	var changes []Change
	for i := range c.found {
		changes = append(changes, c.found[i].Change)
	}
	return changes
}

// age converts between a row's index and its place counted from the oldest end.
func (c *check) age(i int) int {
	if c.oldestFirst {
		return i
	}
	return len(c.rows) - 1 - i
}

func (c *check) datesInOrder() []int64 {
	dates := make([]int64, len(c.rows))
	var previous int64
	for place := range c.rows {
		i := c.age(place)
		previous = cmp.Or(c.rows[i].print.date(), previous)
		dates[i] = previous
	}
	return dates
}

// listsOldestFirst goes by the dates, or failing those by where the unknown rows are.
func (c *check) listsOldestFirst() bool {
	var rising int
	var previous int64
	for i := range c.rows {
		if date := c.rows[i].print.date(); date != 0 {
			if previous != 0 {
				rising += cmp.Compare(date, previous)
			}
			previous = date
		}
	}
	return rising > 0 || rising == 0 && c.rows[0].serial != 0 && c.rows[len(c.rows)-1].serial == 0
}
