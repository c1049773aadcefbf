package pages

import (
	"fmt"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/shared/page"
	"github.com/feedwire/feedwire/shared/store"
)

// The keys, under the prefix of the feed, so that they move and are forgotten with it.
const (
	siteKey      = "s"
	recordPrefix = "p/"
	textPrefix   = "t/" // Apart from the records, which are read far more often.
)

// site is what is remembered of the feed as a whole.
type site struct {
	Born   int64  `cbor:"1,keyasint"` // Unix nanoseconds of the first document, which ids derive from.
	Walked bool   `cbor:"2,keyasint,omitempty"`
	Title  string `cbor:"3,keyasint,omitempty"`
	Link   string `cbor:"4,keyasint,omitempty"`
}

// record is what is remembered of one page.
type record struct {
	Page      page.Page `cbor:"1,keyasint"` // Without its text and HTML.
	Selection uint64    `cbor:"2,keyasint,omitempty"`
	Depth     int       `cbor:"3,keyasint,omitempty"`
	Modified  time.Time `cbor:"4,keyasint,omitzero"`
	Fetched   time.Time `cbor:"5,keyasint"` // When this version was.
	Deleted   bool      `cbor:"6,keyasint,omitempty"`
	Events    int       `cbor:"7,keyasint,omitempty"`
}

func (r *record) wasRead() bool { return r.Page.Hash != 0 }

// memory is one feed's state within a transaction.
type memory struct {
	site
	tx     *store.Tx
	prefix string
}

func recall(tx *store.Tx, feedID string) *memory {
	m := &memory{tx: tx, prefix: changes.PrefixOf(feedID)}
	tx.Load(m.prefix+siteKey, &m.site)
	return m
}

// record returns nil for a page that has never been seen.
func (m *memory) record(key string) (r *record) {
	m.tx.Load(m.prefix+recordPrefix+key, &r)
	return r
}

func (m *memory) text(key string) string {
	packed, found := m.tx.Get(m.prefix + textPrefix + key)
	if !found {
		return ""
	}
	text, err := s2.Decode(nil, packed)
	m.tx.Fail(err)
	return string(text)
}

func (m *memory) save(key string, r record, text string) {
	r.Page.Text, r.Page.HTML = "", ""
	m.tx.Save(m.prefix+recordPrefix+key, r)
	if text == "" {
		m.tx.Delete(m.prefix + textPrefix + key)
	} else {
		m.tx.Put(m.prefix+textPrefix+key, s2.EncodeBetter(nil, []byte(text)))
	}
}

// each visits the pages that are not deleted, in order, from the key after a given one.
func (m *memory) each(after string, visit func(key string, r *record) bool) {
	prefix := m.prefix + recordPrefix
	m.tx.Scan(prefix, prefix+after+"\x00", func(key string, value []byte) bool {
		var r record
		return m.tx.Decode(value, &r) && (r.Deleted || visit(key[len(prefix):], &r))
	})
}

func (m *memory) itemID(key string) string { return m.id(10, key) }

// eventID does not depend on the time, so a change that is found again after a restore keeps its id.
func (m *memory) eventID(key string, r *record) string {
	return m.id(15, key, r.Events, r.Page.Hash, r.Deleted)
}

func (m *memory) id(size int, parts ...any) string {
	sum := xxh3.HashString128(fmt.Sprintln(m.prefix, m.Born, parts)).Bytes()
	return changes.IDEncoding.EncodeToString(sum[:size])
}
