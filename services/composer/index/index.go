// Package index remembers the items of the feeds that outputs draw on. All its
// state goes through a transaction, and it reads no clock.
package index

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

// The store's keys:
//
//	source/FEED    a Source
//	rows/FEED/HASH a block of its rows
//	item/FEED/ID   an item, as JSON
const (
	sourcePrefix = "source/"
	rowsPrefix   = "rows/"
	itemPrefix   = "item/"
)

// Source is one feed's part of the index.
type Source struct {
	Feed    string      `cbor:"1,keyasint"`
	URL     uint64      `cbor:"2,keyasint"` // A hash, since the URL may be secret.
	Channel bus.Channel `cbor:"3,keyasint"`
	Blocks  []uint64    `cbor:"4,keyasint"`           // Their rows are later arrivals first, and otherwise in the feed's order.
	Whole   bool        `cbor:"5,keyasint,omitempty"` // Every item of some poll has been read.
	Unused  time.Time   `cbor:"6,keyasint,omitzero"`  // Since when no output draws on it.

	Summaries []Summary `cbor:"7,keyasint,omitempty"` // One for each block.
}

// Row is enough of an item to order and choose it without loading it.
type Row struct {
	ID       string   `cbor:"1,keyasint"`
	Names    []uint64 `cbor:"2,keyasint"`           // Of its guids and URLs, earlier ones too.
	Date     int64    `cbor:"3,keyasint"`           // Its publication, or else the earliest date known, in Unix milliseconds.
	Modified int64    `cbor:"4,keyasint,omitempty"` // Likewise.
	Hash     uint64   `cbor:"5,keyasint"`
	Size     int      `cbor:"6,keyasint"`
	Orphaned bool     `cbor:"7,keyasint,omitempty"`
}

// Name is how a Row knows a guid, URL or id.
func Name(text string) uint64 { return xxh3.HashString(text) }

// AllNames returns the names that a pick can use for the item.
func (r *Row) AllNames() []uint64 { return append(slices.Clip(r.Names), Name(r.ID)) }

// Load returns a feed's Source, or nil. One that another address left under the same id is not the feed's.
func Load(tx *store.Tx, f *catalog.Feed) *Source {
	var s Source
	if !tx.Load(sourcePrefix+f.ID, &s) || s.URL != Name(f.URL) {
		return nil
	}
	for block := len(s.Summaries); block < len(s.Blocks); block++ { // Stored data may lack them.
		s.Summaries = append(s.Summaries, summarise(s.Rows(tx, block)))
	}
	return &s
}

// Item loads an item, and reports whether it is still there.
func (s *Source) Item(tx *store.Tx, id string) (item feed.Item, found bool) {
	value, found := tx.Get(s.itemKey(id))
	if found {
		tx.Fail(json.Unmarshal(value, &item))
	}
	return item, found
}

func (s *Source) itemKey(id string) string { return itemPrefix + s.Feed + "/" + id }

// Feeds lists the feeds in the index.
func Feeds(tx *store.Tx) (ids []string) {
	tx.Scan(sourcePrefix, "", func(key string, _ []byte) bool {
		ids = append(ids, key[len(sourcePrefix):])
		return true
	})
	return ids
}

// Has reports whether anything is kept under a feed's id.
func Has(tx *store.Tx, feedID string) bool {
	_, found := tx.Get(sourcePrefix + feedID)
	return found
}

// UnusedFor is how long a source outlives its last output, since its orphans cannot be fetched again.
const UnusedFor = 7 * catalog.Day

// Review notes whether an output draws on a feed, and forgets one that has long been unused.
func Review(tx *store.Tx, feedID string, used bool, now time.Time) {
	var s Source
	switch {
	case !tx.Load(sourcePrefix+feedID, &s), used && s.Unused.IsZero():
	case used:
		s.Unused = time.Time{}
		tx.Save(sourcePrefix+feedID, s)
	case s.Unused.IsZero():
		s.Unused = now
		tx.Save(sourcePrefix+feedID, s)
	case now.Sub(s.Unused) > UnusedFor:
		forget(tx, feedID)
	}
}

func forget(tx *store.Tx, feedID string) {
	tx.Delete(sourcePrefix + feedID)
	tx.DeletePrefix(rowsPrefix + feedID + "/")
	tx.DeletePrefix(itemPrefix + feedID + "/")
}
