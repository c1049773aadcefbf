package poller

import (
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

// The digest has a key of its own, so that a 304 neither reads nor writes it.
const (
	statePrefix  = "feed/"
	digestPrefix = "digest/"
)

// state is what the poller knows of a feed. All of it can be learnt again.
type state struct {
	Created int64 `cbor:"1,keyasint"` // The feed's, to tell it from an earlier one with its id.

	// The validators of the last document that the differ committed, byte for byte.
	ETag         string `cbor:"2,keyasint,omitempty"`
	LastModified string `cbor:"3,keyasint,omitempty"`

	LastCheck   time.Time `cbor:"4,keyasint,omitzero"`
	LastSuccess time.Time `cbor:"5,keyasint,omitzero"`
	Error       string    `cbor:"6,keyasint,omitempty"`

	Title  string   `cbor:"7,keyasint,omitempty"`
	Items  int      `cbor:"8,keyasint,omitempty"`
	Watch  bool     `cbor:"9,keyasint,omitempty"`  // The differ wants to hear of unchanged checks.
	Served []string `cbor:"10,keyasint,omitempty"` // The needs that have had a whole document.

	Hub    hubState `cbor:"11,keyasint,omitzero"`
	Pinged bool     `cbor:"12,keyasint,omitempty"`
}

func loadState(tx *store.Tx, f *catalog.Feed) *state {
	var s state
	if created := f.Created.UnixNano(); !tx.Load(statePrefix+f.ID, &s) || s.Created != created {
		return &state{Created: created}
	}
	return &s
}

func deleteState(tx *store.Tx, feedID string) {
	tx.Delete(statePrefix + feedID)
	tx.Delete(digestPrefix + feedID)
}

func loadDigest(tx *store.Tx, feedID string) (digest feed.Digest) {
	tx.Load(digestPrefix+feedID, &digest)
	return digest
}

// unserved returns the needs that have yet to see all of the feed's items.
func (s *state) unserved(needs []string) []string {
	return slices.DeleteFunc(slices.Clone(needs), func(need string) bool { return slices.Contains(s.Served, need) })
}

// nextCheck returns when a feed is due, or zero if it never is.
func nextCheck(f *catalog.Feed, schedule catalog.Schedule, s *state, needs []string) time.Time {
	switch {
	case f.Paused:
		return time.Time{}
	case s.LastCheck.IsZero(), s.Error == "" && len(s.unserved(needs)) > 0:
		return f.Created
	case s.Pinged && s.Error == "":
		return s.LastCheck.Add(time.Second)
	case f.Interval() == 0 && s.Error == "" && s.Hub.pushedUntil().After(s.LastCheck):
		return s.LastCheck.Add(schedule.Max.D())
	case f.Interval() > 0:
		return s.LastCheck.Add(f.Interval())
	default:
		return s.LastCheck.Add(schedule.Default.D())
	}
}
