package poller

import (
	"slices"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/services/poller/site"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	statePrefix = "feed/"
	// The digest has a key of its own, so that a 304 neither reads nor writes it.
	digestPrefix = "digest/"
	// An empty value for each feed whose last check failed, to list them in order.
	failingPrefix = "failing/"
	hostPrefix    = "host/"
	activityKey   = "activity"
)

// state is what the poller knows of a feed. All of it can be learnt again.
type state struct {
	Created int64 `cbor:"1,keyasint"` // The feed's, to tell it from an earlier one with its id.

	// The validators of the last document that the differ committed, byte for byte.
	ETag         string         `cbor:"2,keyasint,omitempty"`
	LastModified string         `cbor:"3,keyasint,omitempty"`
	LastBody     schedule.Stamp `cbor:"13,keyasint,omitempty"`
	Stuck        bool           `cbor:"14,keyasint,omitempty"` // The items have changed under the same validators.

	Title  string   `cbor:"7,keyasint,omitempty"`
	Items  int      `cbor:"8,keyasint,omitempty"`
	Watch  bool     `cbor:"9,keyasint,omitempty"`  // The differ wants to hear of unchanged checks.
	Served []string `cbor:"10,keyasint,omitempty"` // The needs that have had a whole document.

	Error    string `cbor:"6,keyasint,omitempty"`
	Rejected bool   `cbor:"15,keyasint,omitempty"` // The error is about the feed's credentials.
	Recent   strip  `cbor:"16,keyasint,omitempty"`

	History schedule.History `cbor:"17,keyasint"`
	Move    move             `cbor:"18,keyasint,omitzero"`
	Hub     hubState         `cbor:"11,keyasint,omitzero"`
	Pages   pagesState       `cbor:"19,keyasint,omitzero"`
}

func loadState(tx *store.Tx, f *catalog.Feed) *state {
	value, _ := tx.Get(statePrefix + f.ID)
	return decodeState(tx, f, value)
}

func decodeState(tx *store.Tx, f *catalog.Feed, value []byte) *state {
	var s state
	if created := f.Created.UnixNano(); value == nil || !tx.Decode(value, &s) || s.Created != created {
		return &state{Created: created}
	}
	return &s
}

func deleteState(tx *store.Tx, feedID string) {
	for _, prefix := range []string{statePrefix, digestPrefix, failingPrefix} {
		tx.Delete(prefix + feedID)
	}
	site.Forget(tx, feedID)
}

func loadDigest(tx *store.Tx, feedID string) (digest feed.Digest) {
	tx.Load(digestPrefix+feedID, &digest)
	return digest
}

// unserved returns the needs that have yet to see all of the feed's items.
func (s *state) unserved(needs []string) []string {
	return slices.DeleteFunc(slices.Clone(needs), func(need string) bool { return slices.Contains(s.Served, need) })
}

func (s *state) health(f *catalog.Feed) calls.Health {
	switch h := &s.History; {
	case f.Paused:
		return calls.HealthPaused
	case h.Gone:
		return calls.HealthGone
	case s.Rejected:
		return calls.HealthRejected
	case h.LastSuccess == 0 && (h.Failures == 0 || h.Passing):
		return calls.HealthPending
	case h.Failures > 0:
		return calls.HealthFailing
	}
	return calls.HealthOK
}

// strip holds a feed's latest results in two bits each, the newest lowest.
type strip uint64

// stripResults is indexed by a result's bits. Zero ends a strip.
var stripResults = []calls.CheckResult{1: calls.CheckUnchanged, 2: calls.CheckChanged, 3: calls.CheckFailed}

func (s *strip) add(result calls.CheckResult) { *s = *s<<2 | strip(slices.Index(stripResults, result)) }

func (s strip) results() (oldestFirst []calls.CheckResult) {
	for ; s&3 != 0; s >>= 2 {
		oldestFirst = append(oldestFirst, stripResults[s&3])
	}
	slices.Reverse(oldestFirst)
	return oldestFirst
}
