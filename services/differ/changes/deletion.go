package changes

import (
	"cmp"
	"slices"

	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

// applyTombstones runs before the entries are judged, so that one document never
// both announces and deletes an item.
func (c *check) applyTombstones(tombstones []feed.Tombstone) {
	if len(tombstones) == 0 {
		return
	}
	c.buried = map[serial]bool{}
	inDocument, inListing := holdersOfGUIDs(c.rows), holdersOfGUIDs(c.Rows)
	listed := map[serial]bool{}
	for i := range c.Rows {
		listed[c.Rows[i].serial] = true
	}
	for _, t := range tombstones {
		ref := keyOf(link, []byte(canonical(t.Ref)))
		s, found := inDocument[ref]
		if !found {
			s, found = inListing[ref]
		}
		if !found && ref != 0 {
			s = c.formerHolder(ref, t, inDocument)
		}
		if s != 0 {
			c.bury(c.record(s), millis(t.When), listed[s])
		}
	}
}

// holdersOfGUIDs gives zero for a guid that several items have.
func holdersOfGUIDs(rows rowList) map[key]serial {
	holders := make(map[key]serial, len(rows))
	for i := range rows {
		if k := rows[i].print.keys[guid]; k != 0 {
			holder := rows[i].serial
			if other, taken := holders[k]; taken && other != holder {
				holder = 0
			}
			holders[k] = holder
		}
	}
	return holders
}

// formerHolder finds the item that last had a guid. If none did, it makes one,
// so that a stale copy of the feed cannot announce it.
func (c *check) formerHolder(ref key, t feed.Tombstone, inDocument map[key]serial) serial {
	for _, s := range slices.Backward(c.owners(ref)) {
		if slices.ContainsFunc(c.record(s).Versions, func(p fingerprint) bool { return p.keys[guid] == ref }) {
			return s
		}
	}
	r := c.newRecord(fingerprint{keys: [allFields]key{guid: ref}})
	r.GUID, r.Left = clip(t.Ref), c.now
	c.index(r.serial, r.latest(), nil)
	inDocument[ref] = r.serial
	return r.serial
}

// bury applies a tombstone dated when, or undated if that is zero.
func (c *check) bury(r *record, when int64, wasListed bool) {
	written := max(r.Modified, r.latest().published)
	at, inDocument := c.speaker[r.serial]
	if inDocument {
		written = max(r.Modified, c.rows[at].print.latestDate())
	}
	if c.farAhead(written) {
		written = 0 // A scheduled post can be deleted before its date.
	}
	spent := r.Deleted == 0 && when != 0 && when == r.DeletedOn
	if date := cmp.Or(when, r.DeletedOn); spent || date != 0 && written > date {
		return
	}
	c.buried[r.serial] = true
	switch {
	case r.serial > c.before:
		c.deleteUnseen(r, cmp.Or(when, c.now))
	case r.Deleted == 0:
		c.deleteUnlisted(r, cmp.Or(when, c.now), Tombstoned)
		if c.partial && wasListed {
			r.Due = c.now + settleTime // Polls may go on listing it.
		}
	case !c.partial:
		r.DeletedOn = max(r.DeletedOn, when)
		r.stopWaiting()
	}
}

// deleteUnseen marks as deleted an item that nobody was told about.
func (c *check) deleteUnseen(r *record, date int64) {
	if r.Deleted == 0 {
		r.Deleted, r.DeletedOn, r.Stillborn = c.now, date, true
	}
}

func (c *check) deleteListed(r *record, i int, reason Reason) {
	p := &c.rows[i].print
	c.delete(r, c.deathDate(r, p), reason)
	r.Modified = max(r.Modified, p.modified)
	c.sightings[i].kind, c.sightings[i].reason = event.Deleted, reason
}

// deleteUnlisted deletes an item for a cause that lies in none of the rows.
func (c *check) deleteUnlisted(r *record, date int64, reason Reason) {
	c.delete(r, date, reason)
	c.explain(Decision{Title: r.Title, URL: r.URL, Kind: event.Deleted, Reason: reason}, r.serial)
}

func (c *check) delete(r *record, date int64, reason Reason) {
	r.Deleted, r.DeletedOn = c.now, date
	r.stopWaiting()
	c.emit(r, Change{Kind: event.Deleted, Item: feed.Item{GUID: r.GUID, Title: r.Title, URL: r.URL}, Reason: reason})
}

// deathDate is the date that a version must beat to undo this one's deletion.
func (c *check) deathDate(r *record, p *fingerprint) int64 {
	if p.is(withdrawn) {
		return cmp.Or(p.modified, c.now)
	}
	return max(r.Expires, p.modified)
}

// acceptExpiry takes a version's expiry date, unless a cache is bringing back the
// one that was extended. A push that leaves the date out does not remove it.
func (c *check) acceptExpiry(r *record, p *fingerprint) {
	flippedBack := p.expires != 0 && p.expires == r.FormerExpires && !c.isNewer(r, p) &&
		(r.Expires == 0 || p.expires < r.Expires)
	if p.expires == r.Expires || flippedBack || c.partial && p.expires == 0 {
		return
	}
	r.FormerExpires, r.Expires = r.Expires, p.expires
	if p.expires == 0 && r.Deleted != 0 {
		r.FormerExpires = 0 // It is the version without a date that may be the stale one.
	}
}

// judgeDeleted decides whether a deleted item that is listed lives again. It
// reports false if it needs an entry that was omitted.
func (c *check) judgeDeleted(r *record, i int) bool {
	s, p := &c.sightings[i], &c.rows[i].print
	if c.buried[r.serial] || p.is(withdrawn) || passed(r.Expires, c.now) {
		s.reason = StillDeleted
		if !c.partial {
			r.stopWaiting()
		}
		return true
	}
	reason := MaybeStale
	if date := p.latestDate(); !s.steady && date > r.DeletedOn && !c.farAhead(date) {
		reason = DatedAfterDeletion
	} else if !c.partial && c.now >= r.Deleted+settleTime {
		reason = OutlastedDeletion
	}
	s.reason = reason
	switch {
	case reason == MaybeStale && c.partial:
		return true
	case s.entry == nil && r.Held == nil:
		// A pushed tombstone is usually followed by a poll without the item, so that can wait.
		return reason == MaybeStale && r.Due != 0
	case s.entry != nil && (!s.steady || r.Held == nil):
		c.absorb(r, i)
		c.hold(r, i, r.Deleted+settleTime)
	}
	if reason != MaybeStale {
		c.announce(r, i, event.New, reason)
	}
	return true
}
