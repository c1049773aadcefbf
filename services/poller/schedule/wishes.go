package schedule

import (
	"time"

	"github.com/feedwire/feedwire/shared/feed"
)

// Wishes are a publisher's requests about when to come back.
type Wishes struct {
	Document  time.Duration `cbor:"1,keyasint,omitempty"` // From ttl and sy:updatePeriod.
	Cache     time.Duration `cbor:"2,keyasint,omitempty"` // From Cache-Control and Expires.
	SkipHours uint32        `cbor:"3,keyasint,omitempty"` // A bit for each hour, in UTC.
	SkipDays  uint8         `cbor:"4,keyasint,omitempty"` // A bit for each time.Weekday.
	Finished  bool          `cbor:"5,keyasint,omitempty"`
}

// Read replaces the wishes that a document states.
func (w *Wishes) Read(hints feed.Hints) {
	*w = Wishes{Document: max(hints.TTL, hints.UpdatePeriod), Cache: w.Cache, Finished: hints.Finished}
	for _, hour := range hints.SkipHours {
		w.SkipHours |= 1 << hour
	}
	for _, weekday := range hints.SkipDays {
		w.SkipDays |= 1 << weekday
	}
}

func (w Wishes) wait() time.Duration { return max(w.Document, w.Cache) }

// firstAllowed returns the first time from at on that is not skipped, or else latest.
// It moves by whole hours, so that the feeds of one publisher do not meet at the top of one.
func (w Wishes) firstAllowed(at, latest time.Time) time.Time {
	for w.SkipHours&(1<<at.Hour()) != 0 || w.SkipDays&(1<<at.Weekday()) != 0 {
		if at = at.Add(time.Hour); at.After(latest) {
			return latest
		}
	}
	return at
}
