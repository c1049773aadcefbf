package schedule

import (
	"slices"
	"time"
)

// maxUndated bounds how many arrivals one check counts without a usable date,
// so that an archive that is added at once does not look like a busy feed.
const maxUndated = 10

// firstFeeds is when feeds began. An earlier date is a mistake.
var firstFeeds = time.Date(1997, 1, 1, 0, 0, 0, 0, time.UTC).Unix()

// Stamp is a time in the form that is cheapest to store. Zero is none.
type Stamp int64

// StampOf returns a time's Stamp.
func StampOf(t time.Time) Stamp {
	if t.IsZero() {
		return 0
	}
	return Stamp(t.UnixNano())
}

// Time returns the time in UTC, or the zero time.
func (s Stamp) Time() time.Time {
	if s == 0 {
		return time.Time{}
	}
	return time.Unix(0, int64(s)).UTC()
}

// History is what a feed's checks have shown.
type History struct {
	LastCheck   Stamp `cbor:"1,keyasint,omitempty"`
	LastSuccess Stamp `cbor:"2,keyasint,omitempty"`

	Failures  int   `cbor:"3,keyasint,omitempty"` // In a row.
	NotBefore Stamp `cbor:"4,keyasint,omitempty"` // From a Retry-After.
	Gone      bool  `cbor:"5,keyasint,omitempty"`

	Pinged    bool `cbor:"6,keyasint,omitempty"` // A hub's ping awaits its check.
	IdlePings int  `cbor:"7,keyasint,omitempty"` // Pings in a row that led to no change.

	GapAfter time.Duration `cbor:"8,keyasint,omitempty"` // The last interval, if it proved too long.
	Wishes   Wishes        `cbor:"9,keyasint,omitzero"`
	Rhythm   Rhythm        `cbor:"10,keyasint"`
	Passing  bool          `cbor:"11,keyasint,omitempty"` // As in the last Failure.

	Pace Pace `cbor:"12,keyasint,omitzero"` // Only a single page has one.
}

// Failure is how a check failed.
type Failure struct {
	RetryAfter time.Duration // Zero if the server named no time.
	Gone       bool
	Passing    bool // It was not the feed's fault, so another try soon may work.
}

// Finding is what a successful check or a push brought.
type Finding struct {
	New       int     // Zero for a feed's first document.
	Changed   bool    // There was an event of any kind.
	Published []int64 // The dates of the items not seen before, in Unix seconds, oldest first.
	Gap       bool    // No item is shared with the check before.
}

// Succeeded records a successful check.
func (h *History) Succeeded(now time.Time, found Finding) {
	if h.LastSuccess == 0 {
		h.learnArchive(now, found.Published)
	} else {
		h.Learn(now, found)
	}
	if h.GapAfter = 0; found.Gap && h.LastSuccess != 0 {
		h.GapAfter = now.Sub(h.LastSuccess.Time())
	}
	if found.Changed {
		h.IdlePings = 0
	} else if h.Pinged {
		h.IdlePings++
	}
	h.LastCheck, h.LastSuccess = StampOf(now), StampOf(now)
	h.Failures, h.NotBefore, h.Gone, h.Passing, h.Pinged = 0, 0, false, false, false
}

// Failed records a failed check.
func (h *History) Failed(now time.Time, failure Failure) {
	h.LastCheck, h.NotBefore, h.Gone, h.Passing = StampOf(now), 0, failure.Gone, failure.Passing
	h.Failures++
	if failure.RetryAfter > 0 {
		h.NotBefore = StampOf(now.Add(failure.RetryAfter))
	}
}

// Learn adds new items to the rhythm. A date counts only if the item can have
// appeared then; any other item is taken to have come midway since the last check.
func (h *History) Learn(now time.Time, found Finding) {
	if h.LastSuccess == 0 {
		return
	}
	previous, undated := h.LastSuccess.Time().Unix(), found.New
	for _, date := range found.Published {
		if date >= previous && date <= now.Unix() {
			h.Rhythm.add(date, true)
			undated--
		}
	}
	for range min(undated, maxUndated) {
		h.Rhythm.add((previous+now.Unix())/2, false)
	}
}

// learnArchive starts the rhythm from the dates in a feed's first document.
func (h *History) learnArchive(now time.Time, dates []int64) {
	dates = slices.DeleteFunc(slices.Clone(dates), func(date int64) bool { return date < firstFeeds || date > now.Unix() })
	// Some feeds give every item one date. The oldest few are often pinned, and would stretch the span.
	dates = slices.Compact(dates)
	dates = dates[len(dates)/8:]
	h.Rhythm = Rhythm{since: now.Unix()}
	if len(dates) > 0 {
		h.Rhythm.since = dates[0]
	}
	h.Rhythm.newest = h.Rhythm.since
	for _, date := range dates {
		if date%secondsPerDay == 0 {
			h.Rhythm.addDay(date)
		} else {
			h.Rhythm.add(date, true)
		}
	}
}
