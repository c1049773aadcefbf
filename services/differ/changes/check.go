package changes

import (
	"time"

	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

// Times are Unix milliseconds, and zero when absent.
const (
	second = 1000
	hour   = 3600 * second
)

// check is one call's work on one feed.
type check struct {
	*memory
	Options
	now     int64
	partial bool
	before  serial // The last serial at the start.

	rows      rowList        // The document's entries, omitted ones included.
	sightings []sighting     // Parallel to rows.
	speaker   map[serial]int // The row that speaks for each item in the document.
	moved     bool           // Most items changed guid or link at once.
	buried    map[serial]bool

	oldestFirst bool // The document puts additions at the bottom.

	found  []found
	result Result
}

// sighting is what a check knows of a row beyond what it stores.
type sighting struct {
	entry   *feed.Entry // Nil if it was omitted.
	text    string
	content *content // Worked out when first needed.
	match   Match    // Empty for an item never seen before.
	steady  bool     // The last poll had just this version.
	copied  bool     // Another row speaks for the item.
	kind    event.Kind
	reason  Reason
}

// Diff compares a document with all that is remembered of its feed.
func Diff(tx *store.Tx, feedID string, doc Document, opt Options, now time.Time) (Result, error) {
	c := begin(tx, feedID, opt, now)
	c.partial = doc.Partial
	if !c.hasBaseline() {
		if doc.Partial {
			return Result{}, tx.Err()
		}
		c.result.Baseline, c.Born, c.ExactNumbers = true, now.UnixNano(), true
	}
	discarded, err := c.readRows(doc)
	if err != nil {
		return Result{}, err
	}
	c.result.Listed = len(c.rows)
	c.identify()
	c.applyTombstones(doc.Feed.Tombstones)
	if err := c.judgeRows(); err != nil {
		return Result{}, err
	}
	if doc.Partial {
		c.indexPushed()
	} else {
		c.Title, c.Link, c.Discarded = clip(doc.Feed.Title), clip(doc.Feed.Link), discarded
		c.replaceListing()
	}
	return c.finish(), tx.Err()
}

// Unchanged is Diff for a poll that found the same document as the last one.
func Unchanged(tx *store.Tx, feedID string, opt Options, now time.Time) Result {
	c := begin(tx, feedID, opt, now)
	if !c.hasBaseline() {
		return Result{}
	}
	if !c.Emptied {
		c.rows = c.Rows
	}
	c.result.Listed = len(c.rows)
	c.sightings = make([]sighting, len(c.rows))
	for i := range c.rows {
		c.sightings[i] = sighting{match: Identical, steady: true, reason: SameContent}
	}
	c.identify()
	for i := range c.rows {
		if c.rows[i].state&rowWatched != 0 && !c.sightings[i].copied && !c.resume(i) {
			c.result.NeedWhole = true
		}
	}
	return c.finish()
}

func begin(tx *store.Tx, feedID string, opt Options, now time.Time) *check {
	m := recall(tx, feedID)
	return &check{memory: m, Options: opt, now: now.UnixMilli(), before: m.Last}
}

func (c *check) judgeRows() error {
	for i := range c.rows {
		switch s := &c.sightings[i]; {
		case s.copied:
			s.reason = ListedTwice
		case s.steady:
			if !c.resume(i) {
				return ErrNeedWhole
			}
		case s.match == "":
			c.judgeNew(i)
		default:
			c.judgeKnown(i)
		}
	}
	return nil
}

func (c *check) judgeNew(i int) {
	r, p := c.record(c.rows[i].serial), &c.rows[i].print
	c.absorb(r, i)
	r.Expires = p.expires
	if p.date() != 0 {
		c.result.Published = append(c.result.Published, instant(p.date()))
	}
	switch {
	case r.Deleted != 0 || p.dead(c.now):
		c.deleteUnseen(r, c.deathDate(r, p))
		c.sightings[i].reason = DeadOnArrival
	case c.result.Baseline:
		c.sightings[i].reason = FirstCheck
	default:
		c.announce(r, i, event.New, NeverSeen)
	}
}

// judgeKnown handles a version of a known item that the last poll did not have.
func (c *check) judgeKnown(i int) {
	r, p := c.record(c.rows[i].serial), &c.rows[i].print
	stale := c.isOlder(r, p)
	if !stale {
		c.acceptExpiry(r, p)
	}
	switch {
	case r.Deleted != 0:
		c.judgeDeleted(r, i)
	case stale:
		c.sightings[i].reason = OlderVersion
		if !c.partial {
			r.stopWaiting()
		}
	case p.is(withdrawn):
		c.deleteListed(r, i, Withdrawn)
	case passed(r.Expires, c.now):
		c.deleteListed(r, i, Expired)
	default:
		c.judgeEdit(r, i)
	}
}

// resume handles a row that is as it was, for which only time or a tombstone can
// have changed anything. It reports false if it needs an entry that was omitted.
func (c *check) resume(i int) bool {
	row := &c.rows[i]
	c.sightings[i].reason = SameContent
	switch {
	case row.state&rowDeleted != 0 && row.print.dead(c.now), c.buried[row.serial]:
		c.sightings[i].reason = StillDeleted
	case row.state&rowDeleted != 0:
		return c.judgeDeleted(c.record(row.serial), i)
	case row.state&rowWatched != 0:
		c.settleEdit(c.record(row.serial), i)
	}
	return true
}

func (c *check) finish() Result {
	c.expireDue()
	c.prune(c.before, c.now)
	c.save()
	c.report()
	return c.result
}
