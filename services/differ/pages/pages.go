// Package pages decides which web pages are new, updated or deleted.
//
// It keeps to the rules of package changes. The work for one page does not
// depend on how many others its site has.
package pages

import (
	"cmp"
	"time"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

// Diff compares pages with what is remembered of them, and returns a verdict for each.
func Diff(tx *store.Tx, feedID string, pages *bus.Pages, fetched time.Time) (result changes.Result, verdicts []bus.PageVerdict) {
	m := recall(tx, feedID)
	before := m.site
	m.Born = cmp.Or(m.Born, fetched.UnixNano())
	for i := range pages.Versions {
		v := &pages.Versions[i]
		if v.Start && v.Page.Title != "" {
			m.Title, m.Link = v.Page.Title, v.Page.URL
		}
		change, verdict := m.take(v, pages.Selection, fetched), bus.PageKept
		switch {
		case change.Kind != "":
			result.Changes, verdict = append(result.Changes, change), bus.PageAnnounced
		case change.Reason == changes.MaybeStale, change.Reason == changes.OlderVersion:
			verdict = bus.PageHeld
		}
		verdicts = append(verdicts, verdict)
	}
	if m.Walked = m.Walked || pages.Complete; m.site != before {
		tx.Save(m.prefix+siteKey, m.site)
	}
	result.Baseline, result.Feed = !before.Walked, event.Feed{Title: m.Title, Link: m.Link}
	return result, verdicts
}

// take remembers a version. The change has no Kind if there is no event.
func (m *memory) take(v *bus.PageVersion, selection uint64, fetched time.Time) changes.Change {
	known := m.record(v.Key)
	change := changes.Change{Reason: decide(known, v, selection, m.Walked, fetched)}
	was := cmp.Or(known, &record{})
	is := record{Page: v.Page, Selection: selection, Depth: v.Depth, Modified: fetched.UTC(), Fetched: fetched, Deleted: v.Gone, Events: was.Events}
	switch change.Reason {
	case changes.FirstCheck:
		is.Modified = v.Modified
	case otherSelection:
		is.Modified = was.Modified
	case changes.NeverSeen, changes.DatedAfterDeletion, changes.OutlastedDeletion:
		change.Kind, change.Revived = event.New, was.Events > 0
	case changes.UndatedEdit:
		change.Kind, change.Diff = event.Updated, shortDiff(m.text(v.Key), v.Page.Text)
	case pageGone:
		change.Kind, is.Page = event.Deleted, was.Page
	default:
		return change
	}
	if change.Kind != "" {
		is.Events++
		change.ID, change.Item = m.eventID(v.Key, &is), m.item(v.Key, &is)
	}
	m.save(v.Key, is, v.Page.Text)
	return change
}

func (m *memory) item(key string, r *record) feed.Item {
	item := feed.Item{GUID: r.Page.URL, URL: r.Page.URL, Title: r.Page.Title}
	if !r.Deleted {
		item = r.Page.Item()
		item.Modified = r.Modified.UTC()
	}
	item.ID = m.itemID(key)
	return item
}
