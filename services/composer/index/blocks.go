package index

import (
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/store"
)

// rowsPerBlock is the average. A block ends where a row's id says so and is stored
// under its own hash, so a change writes one or two blocks however many rows there are.
const rowsPerBlock = 32

// Summary is enough of a block to tell whether it must be read.
type Summary struct {
	_              struct{} `cbor:",toarray"`
	Rows, Listed   int      // Listed counts those that are not orphans.
	Size           int      // Of the items.
	Oldest, Newest int64
}

func summarise(rows []Row) (s Summary) {
	for i, row := range rows {
		if i == 0 {
			s.Oldest, s.Newest = row.Date, row.Date
		}
		s.Rows, s.Size, s.Oldest, s.Newest = i+1, s.Size+row.Size, min(s.Oldest, row.Date), max(s.Newest, row.Date)
		if !row.Orphaned {
			s.Listed++
		}
	}
	return s
}

func (s *Source) blockKey(hash uint64) string {
	return rowsPrefix + s.Feed + "/" + strconv.FormatUint(hash, 36)
}

// Rows reads a block, by its position.
func (s *Source) Rows(tx *store.Tx, block int) (rows []Row) {
	tx.Load(s.blockKey(s.Blocks[block]), &rows)
	return rows
}

// rowsAt returns a block's rows, for saveRows to store as they then are.
func (u *update) rowsAt(block int) []Row {
	if u.read[block] == nil {
		u.read[block] = u.Rows(u.tx, block)
		for i := range u.read[block] {
			u.known[u.read[block][i].ID] = &u.read[block][i]
		}
	}
	return u.read[block]
}

// find returns an item's row, or nil. It looks at the later arrivals first, which are the likelier to change.
func (u *update) find(id string) *Row {
	if u.known[id] == nil {
		_, stored := u.tx.Get(u.itemKey(id))
		for block := 0; stored && block < len(u.Blocks) && u.known[id] == nil; block++ {
			u.rowsAt(block)
		}
	}
	return u.known[id]
}

// saveRows stores the added rows and the blocks that were read, less the removed rows.
func (u *update) saveRows() {
	var (
		blocks    []uint64
		summaries []Summary
		pending   []Row // Not in a block yet.
		unused    = map[uint64]bool{}
	)
	cut := func() {
		value := codec.Marshal(pending)
		hash := xxh3.Hash(value)
		if !unused[hash] {
			u.tx.Put(u.blockKey(hash), value)
		}
		delete(unused, hash)
		blocks, summaries, pending = append(blocks, hash), append(summaries, summarise(pending)), nil
	}
	add := func(row Row) {
		if u.removed[row.ID] {
			u.tx.Delete(u.itemKey(row.ID))
		} else if pending = append(pending, row); Name(row.ID)%rowsPerBlock == 0 {
			cut()
		}
	}
	for _, row := range u.added {
		add(*row)
	}
	for block, hash := range u.Blocks {
		if u.read[block] == nil && len(pending) == 0 {
			blocks, summaries = append(blocks, hash), append(summaries, u.Summaries[block])
			continue
		}
		unused[hash] = true
		for _, row := range u.rowsAt(block) {
			add(row)
		}
	}
	if len(pending) > 0 {
		cut()
	}
	for hash := range unused {
		u.tx.Delete(u.blockKey(hash))
	}
	u.Blocks, u.Summaries = blocks, summaries
}
