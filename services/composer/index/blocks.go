package index

import (
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/store"
)

// rowsPerBlock is the average. A block ends where a row's id says so and is stored
// under its own hash, so a change writes one or two blocks however many rows there are.
const rowsPerBlock = 32

func (s *Source) blockKey(hash uint64) string {
	return rowsPrefix + s.Feed + "/" + strconv.FormatUint(hash, 36)
}

func (s *Source) loadRows(tx *store.Tx) {
	for _, hash := range s.Blocks {
		var rows []Row
		tx.Load(s.blockKey(hash), &rows)
		s.Rows = append(s.Rows, rows...)
	}
}

func (s *Source) saveRows(tx *store.Tx) {
	unused := map[uint64]bool{}
	for _, hash := range s.Blocks {
		unused[hash] = true
	}
	s.Blocks = nil
	for rest := s.Rows; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(r Row) bool { return Name(r.ID)%rowsPerBlock == 0 }) + 1
		if end == 0 {
			end = len(rest)
		}
		block := codec.Marshal(rest[:end])
		hash := xxh3.Hash(block)
		if !unused[hash] {
			tx.Put(s.blockKey(hash), block)
		}
		delete(unused, hash)
		s.Blocks, rest = append(s.Blocks, hash), rest[end:]
	}
	for hash := range unused {
		tx.Delete(s.blockKey(hash))
	}
}
