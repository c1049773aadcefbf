package changes

import (
	"bytes"
	"encoding/base32"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/store"
)

// The store's keys, with numbers in sortable form:
//
//	f/FEED/l               the listing
//	f/FEED/r/SERIAL        a record
//	f/FEED/k/KEY           the items that had a key, other than in their listed version
//	f/FEED/e/TIME/SERIAL   an item's expiry
//	e/TIME/FEED            a feed's next expiry
const (
	listingKey       = "l"
	recordPrefix     = "r/"
	ownersPrefix     = "k/"
	itemExpiryPrefix = "e/"
	feedExpiryPrefix = "e/"
)

// PrefixOf returns what a feed's own keys begin with. Package pages keeps s, p/ and t/ there.
func PrefixOf(feedID string) string { return "f/" + feedID + "/" }

// FeedOf returns the feed that one of these keys belongs to.
func FeedOf(key string) string {
	parts := strings.SplitN(key, "/", 3)
	if strings.HasPrefix(key, feedExpiryPrefix) {
		return parts[2]
	}
	return parts[1]
}

// memory is one feed's state within a transaction.
type memory struct {
	listing
	tx      *store.Tx
	feedID  string
	prefix  string
	stored  []byte // The listing as loaded; nil before the baseline.
	records map[serial]*record

	expiriesMoved bool
}

func recall(tx *store.Tx, feedID string) *memory {
	m := &memory{tx: tx, feedID: feedID, prefix: PrefixOf(feedID), records: map[serial]*record{}}
	if value, found := tx.Get(m.prefix + listingKey); found && tx.Decode(value, &m.listing) {
		m.stored = value
	}
	return m
}

// Forget drops all that is remembered of a feed.
func Forget(tx *store.Tx, feedID string) {
	m := recall(tx, feedID)
	m.setNextExpiry(0)
	tx.DeletePrefix(m.prefix)
}

func (m *memory) hasBaseline() bool { return m.stored != nil }

// record loads an item's record. Changes to it are written by save.
func (m *memory) record(s serial) *record {
	if r := m.records[s]; r != nil {
		return r
	}
	r := &record{serial: s}
	value, found := m.tx.Get(m.recordKey(s))
	if !found || !m.tx.Decode(value, r) || len(r.Versions) == 0 {
		m.tx.Fail(errCorrupt)
		r.Versions = make([]fingerprint, 1)
	}
	r.stored, r.scheduled = value, r.liveExpiry()
	m.records[s] = r
	return r
}

func (m *memory) newRecord(first fingerprint) *record {
	m.Last++
	r := &record{serial: m.Last, Versions: []fingerprint{first}}
	m.records[r.serial] = r
	return r
}

// save writes whatever changed.
func (m *memory) save() {
	for i := range m.Rows {
		if r := m.records[m.Rows[i].serial]; r != nil {
			m.Rows[i].state = r.rowState()
		}
	}
	for s, r := range m.records {
		m.putChanged(m.recordKey(s), r, r.stored)
	}
	m.scheduleExpiries()
	m.putChanged(m.prefix+listingKey, &m.listing, m.stored)
}

func (m *memory) putChanged(key string, v any, stored []byte) {
	if value := codec.Marshal(v); !bytes.Equal(value, stored) {
		m.tx.Put(key, value)
	}
}

func (m *memory) recordKey(s serial) string { return m.prefix + recordPrefix + sortable(uint64(s)) }

// sortable writes a number as its length and its digits, so that keys sort by it.
func sortable(n uint64) string {
	digits := strconv.FormatUint(n, 36)
	return string(rune('a'+len(digits))) + digits
}

func parseSortable(tx *store.Tx, text string) uint64 {
	n, err := strconv.ParseUint(text[min(1, len(text)):], 36, 64)
	tx.Fail(err)
	return n
}

// IDEncoding spells the ids of items and events.
var IDEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

func (m *memory) itemID(s serial) string { return m.id(10, uint64(s)) }

// eventID depends on neither the time nor the serial. So a change that is found
// again after a restore keeps its id, and receivers know it for a repeat.
func (m *memory) eventID(r *record, kind event.Kind) string {
	parts := []uint64{xxh3.HashString(string(kind)), uint64(r.Events), uint64(r.Content.Exact), uint64(r.Modified)}
	for _, k := range r.Versions[0].keys {
		parts = append(parts, uint64(k))
	}
	return m.id(15, parts...)
}

func (m *memory) id(size int, parts ...uint64) string {
	input := []byte(m.prefix)
	for _, part := range slices.Concat(parts, []uint64{uint64(m.Born)}) {
		input = binary.AppendUvarint(input, part)
	}
	sum := xxh3.Hash128(input).Bytes()
	return IDEncoding.EncodeToString(sum[:size])
}
