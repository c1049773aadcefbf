package outbox

import (
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/event"
)

const (
	// importedPrefix marks the routes whose import has been made.
	importedPrefix = "imported/"
	// clockSlack is how far ahead of ours a feed's clock may be.
	clockSlack = time.Hour
)

// imported is an existing item that one route takes as new.
type imported struct {
	into  *admission
	event *incoming
}

// takeImport reports whether a route has yet to make its import, and returns
// the items for it if this is the check that lists them.
func (s Step) takeImport(to destination, changes *bus.Changes, events []*incoming) (existing []*incoming, pending bool) {
	need := to.automation.Need()
	if need == "" || !to.automation.ImportsTo(to.Account) {
		return nil, false
	}
	if done, _ := s.tx.Get(importedPrefix + to.key()); string(done) == need {
		return nil, false
	}
	if to.askedFor(changes) {
		s.tx.Put(importedPrefix+to.key(), []byte(need))
		existing = s.withinImport(to, changes, events)
	}
	return existing, true
}

// withinImport returns the existing items within the import window as new ones.
func (s Step) withinImport(to destination, changes *bus.Changes, events []*incoming) (within []*incoming) {
	items := slices.Clone(changes.Existing)
	slices.Reverse(items) // Feeds list the newest first, which settles equal dates.
	for _, e := range events {
		if e.Kind() == event.Updated {
			items = append(items, e.Data.Item)
		}
	}
	// A feed can join long after the automation was made, by a change to either.
	joined := to.automation.Updated
	if f := s.Catalog.Feed(to.Feed); f != nil {
		joined = latest(joined, f.Updated)
	}
	earliest := joined.Add(-to.automation.Import.D())
	for _, item := range items {
		id := derivedID(to.automation.Need(), item.ID)
		e := &incoming{Event: event.Make(id, event.New, changes.Checked, event.Data{Feed: changes.Feed, Via: changes.Via, Item: item}), exempt: true}
		if e.date().Before(earliest) || e.date().After(changes.Checked.Add(clockSlack)) {
			continue
		}
		if _, told := s.tx.Get(selectedPrefix + to.itemKey(item.ID)); !told && s.postOf(to.route, item.ID) == nil {
			within = append(within, e)
		}
	}
	return within
}
