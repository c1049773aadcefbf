package changes

import (
	"strings"
	"time"

	"github.com/feedwire/feedwire/shared/store"
)

// NextExpiry returns the earliest time at which an item of any feed expires.
func NextExpiry(tx *store.Tx) (next time.Time, found bool) {
	scanExpiries(tx, feedExpiryPrefix, func(at int64, _ string) bool {
		next, found = instant(at), true
		return false
	})
	return next, found
}

// DueFeeds returns up to limit feeds that have an item to expire, earliest first.
func DueFeeds(tx *store.Tx, now time.Time, limit int) []string {
	var due []string
	scanExpiries(tx, feedExpiryPrefix, func(at int64, feedID string) bool {
		if at > now.UnixMilli() || len(due) >= limit {
			return false
		}
		due = append(due, feedID)
		return true
	})
	return due
}

// Expire deletes the feed's items whose expiry date has passed.
func Expire(tx *store.Tx, feedID string, now time.Time) Result {
	c := begin(tx, feedID, Options{}, now)
	if !c.hasBaseline() {
		return Result{}
	}
	return c.finish()
}

func (c *check) expireDue() {
	if !passed(c.NextExpiry, c.now) {
		return
	}
	scanExpiries(c.tx, c.prefix+itemExpiryPrefix, func(at int64, item string) bool {
		if at > c.now {
			return false
		}
		// This check may have moved the date.
		if r := c.record(serial(parseSortable(c.tx, item))); passed(r.liveExpiry(), c.now) {
			c.deleteUnlisted(r, r.Expires, Expired)
		}
		return true
	})
	c.expiriesMoved = true
}

// scheduleExpiries brings both expiry indexes in line with the loaded records.
func (m *memory) scheduleExpiries() {
	for s, r := range m.records {
		expiry := r.liveExpiry()
		if expiry == r.scheduled {
			continue
		}
		m.expiriesMoved = true
		if r.scheduled != 0 {
			m.tx.Delete(m.itemExpiryKey(r.scheduled, s))
		}
		if expiry != 0 {
			m.tx.Put(m.itemExpiryKey(expiry, s), nil)
		}
	}
	if !m.expiriesMoved {
		return
	}
	var next int64
	scanExpiries(m.tx, m.prefix+itemExpiryPrefix, func(at int64, _ string) bool {
		next = at
		return false
	})
	m.setNextExpiry(next)
}

func (m *memory) setNextExpiry(next int64) {
	if next == m.NextExpiry {
		return
	}
	if m.NextExpiry != 0 {
		m.tx.Delete(expiryKey(feedExpiryPrefix, m.NextExpiry, m.feedID))
	}
	if next != 0 {
		m.tx.Put(expiryKey(feedExpiryPrefix, next, m.feedID), nil)
	}
	m.NextExpiry = next
}

func (m *memory) itemExpiryKey(at int64, s serial) string {
	return expiryKey(m.prefix+itemExpiryPrefix, at, sortable(uint64(s)))
}

func expiryKey(prefix string, at int64, name string) string {
	return prefix + sortable(uint64(at)) + "/" + name
}

func scanExpiries(tx *store.Tx, prefix string, visit func(at int64, name string) bool) {
	tx.Scan(prefix, "", func(key string, _ []byte) bool {
		at, name, _ := strings.Cut(key[len(prefix):], "/")
		return visit(int64(parseSortable(tx, at)), name)
	})
}
