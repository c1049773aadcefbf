// Package journal keeps a bounded record of what a service decided, and why.
// Each service holds its own in its store; the console merges them.
package journal

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/store"
)

// The bound of one shard's journal.
const (
	MaxEntries = 100_000
	MaxAge     = 30 * 24 * time.Hour
)

const (
	// Keys hold the time counted backwards, so that a scan meets the newest first.
	byTime = "journal/"
	byFeed = "journal-feed/"

	maxText = 500
)

// Entry is one decision.
type Entry struct {
	// ID orders entries, newest first, and continues a listing as Query.After.
	ID         string    `json:"id" cbor:"0,keyasint,omitempty"`
	Time       time.Time `json:"time" cbor:"1,keyasint,omitzero"`
	Outcome    string    `json:"outcome" cbor:"2,keyasint"`
	Reason     string    `json:"reason,omitempty" cbor:"3,keyasint,omitempty"`
	Feed       string    `json:"feed,omitempty" cbor:"4,keyasint,omitempty"`
	Item       string    `json:"item,omitempty" cbor:"5,keyasint,omitempty"`
	Title      string    `json:"title,omitempty" cbor:"6,keyasint,omitempty"`
	Event      string    `json:"event,omitempty" cbor:"7,keyasint,omitempty"`
	Automation string    `json:"automation,omitempty" cbor:"8,keyasint,omitempty"`
	Account    string    `json:"account,omitempty" cbor:"9,keyasint,omitempty"`
	Post       string    `json:"post,omitempty" cbor:"10,keyasint,omitempty"`
	Link       string    `json:"link,omitempty" cbor:"11,keyasint,omitempty"`
}

// Query selects entries. An empty field matches all.
type Query struct {
	Feed, Item, Automation, Account, Outcome string

	After string
	Limit int
}

// lastStamp makes each entry's time unique within the process.
var lastStamp atomic.Int64

func uniqueStamp(now time.Time) int64 {
	for {
		last := lastStamp.Load()
		if stamp := max(now.UnixNano(), last+1); lastStamp.CompareAndSwap(last, stamp) {
			return stamp
		}
	}
}

func idOf(stamp int64) string { return fmt.Sprintf("%016x", math.MaxInt64-stamp) }

// Add records an entry, giving it its ID and time.
func Add(tx *store.Tx, entry Entry) {
	id := idOf(uniqueStamp(time.Now()))
	entry.Title, entry.Reason = shorten(entry.Title), shorten(entry.Reason)
	tx.Put(byTime+id, codec.Marshal(entry))
	if entry.Feed != "" {
		tx.Put(byFeed+entry.Feed+"/"+id, nil)
	}
}

func shorten(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}

// List returns the matching entries, newest first.
func List(tx *store.Tx, q Query) ([]Entry, error) {
	prefix := byTime
	if q.Feed != "" {
		prefix = byFeed + q.Feed + "/"
	}
	var entries []Entry
	tx.Scan(prefix, prefix+q.After+"\x00", func(key string, value []byte) bool {
		id := key[len(prefix):]
		if q.Feed != "" {
			value, _ = tx.Get(byTime + id)
		}
		var entry Entry
		if value != nil && tx.Decode(value, &entry) && q.matches(entry) {
			backwards, _ := strconv.ParseInt(id, 16, 64)
			entry.ID, entry.Time = id, time.Unix(0, math.MaxInt64-backwards).UTC()
			entries = append(entries, entry)
		}
		return len(entries) < q.Limit
	})
	return entries, tx.Err()
}

func (q Query) matches(e Entry) bool {
	is := func(want, have string) bool { return want == "" || want == have }
	return is(q.Item, e.Item) && is(q.Automation, e.Automation) && is(q.Account, e.Account) && is(q.Outcome, e.Outcome)
}

// EntryOf returns the entry that a key belongs to, if it is one of the journal's.
func EntryOf(tx *store.Tx, key string) (entry Entry, found bool) {
	if strings.HasPrefix(key, byTime) || strings.HasPrefix(key, byFeed) {
		found = tx.Load(byTime+key[strings.LastIndexByte(key, '/')+1:], &entry)
	}
	return entry, found
}

// Trim deletes the entries beyond the bound.
func Trim(tx *store.Tx, now time.Time) { trim(tx, now, MaxEntries) }

func trim(tx *store.Tx, now time.Time, keep int) {
	oldest := byTime + idOf(now.Add(-MaxAge).UnixNano())
	tx.Scan(byTime, "", func(key string, value []byte) bool {
		var entry Entry
		if keep--; (keep < 0 || key > oldest) && tx.Decode(value, &entry) {
			tx.Delete(key)
			tx.Delete(byFeed + entry.Feed + "/" + key[len(byTime):])
		}
		return true
	})
}
