package index

import (
	"slices"

	"github.com/feedwire/feedwire/services/composer/lazy"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/store"
)

// The bound of one source. Items that were picked by hand may exceed it.
const (
	MaxItems = catalog.MaxOutputLimit
	MaxBytes = 64 << 20
)

// keepToBound removes what must go: orphans before listed items, and the oldest first.
func (s *Source) keepToBound(tx *store.Tx, outputs []*catalog.Output) {
	var count, size int
	for _, block := range s.Summaries {
		count, size = count+block.Rows, size+block.Size
	}
	fits := func() bool { return count <= MaxItems && size <= MaxBytes }
	if fits() {
		return
	}
	picked := map[uint64]bool{}
	for _, o := range outputs {
		for _, pick := range o.Include {
			if pick.Feed == s.Feed {
				picked[Name(pick.Item)] = true
			}
		}
	}
	u := newUpdate(tx, s)
	for row := range lazy.Sorted(u.byDispensability()) {
		if slices.ContainsFunc(row.AllNames(), func(name uint64) bool { return picked[name] }) {
			continue
		}
		if u.removed[row.ID], count, size = true, count-1, size-row.Size; fits() {
			break
		}
	}
	u.saveRows()
}

func (u *update) byDispensability() (blocks []lazy.Part[Row]) {
	rank := func(orphaned bool, date int64, block, row int) lazy.Rank {
		listed := int64(1)
		if orphaned {
			listed = 0
		}
		return lazy.Rank{listed, date, int64(-block), int64(-row)}
	}
	for block, summary := range u.Summaries {
		open := func() (parts []lazy.Part[Row]) {
			for i, row := range u.rowsAt(block) {
				parts = append(parts, lazy.Part[Row]{Rank: rank(row.Orphaned, row.Date, block, i), Value: &row})
			}
			return parts
		}
		blocks = append(blocks, lazy.Part[Row]{Rank: rank(summary.Listed < summary.Rows, summary.Oldest, block, summary.Rows), Open: open})
	}
	return blocks
}
