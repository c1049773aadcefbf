package pages

import (
	"slices"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/page"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	// The existing pages go into one record of the log, so their number and their text are bounded.
	maxExisting     = catalog.MaxOutputLimit
	maxExistingText = 16 << 20

	// maxListSize keeps an answer within one message.
	maxListSize = 512 << 10
)

// AddExisting lists a feed's pages in a result, with items for the latest that gave no event.
func AddExisting(tx *store.Tx, f *catalog.Feed, result *changes.Result) {
	type listed struct {
		key string
		*record
	}
	m, scope := recall(tx, f.ID), f.Scope()
	changed := make(map[string]bool, len(result.Changes))
	for _, change := range result.Changes {
		changed[change.Item.ID] = true
	}
	var quiet []listed
	m.each("", func(key string, r *record) bool {
		if r.wasRead() && scope.Admits(key) && r.Depth <= f.MaxDepth() {
			id := m.itemID(key)
			result.ListedIDs = append(result.ListedIDs, id)
			if !changed[id] {
				quiet = append(quiet, listed{key, r})
			}
		}
		return true
	})
	slices.SortStableFunc(quiet, func(a, b listed) int { return b.Modified.Compare(a.Modified) })
	quiet = quiet[:min(len(quiet), maxExisting)]
	for _, p := range quiet {
		p.Page.Text = page.Opening(m.text(p.key), maxExistingText/len(quiet))
		result.Existing = append(result.Existing, m.item(p.key, p.record))
	}
}

// Known answers calls.KnownPages.
func Known(tx *store.Tx, f *catalog.Feed, after string) calls.PageList {
	const overhead = 48
	m, selection := recall(tx, f.ID), f.Selection().Hash()
	list, size := calls.PageList{Walked: m.Walked}, 0
	m.each(after, func(key string, r *record) bool {
		if r.Selection != selection {
			r.Page.Hash = 0
		}
		list.Pages = append(list.Pages, calls.KnownPage{Key: key, URL: r.Page.URL, Depth: r.Depth, Hash: r.Page.Hash, Unfetched: r.Page.Title == ""})
		if size += len(key) + len(r.Page.URL) + overhead; size > maxListSize {
			list.Next = key
		}
		return list.Next == ""
	})
	return list
}
