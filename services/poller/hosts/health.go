package hosts

import (
	"cmp"
	"time"
)

const (
	// A 429 doubles a host's spacing within these bounds, and each other answer takes a little off.
	leastLearnt = time.Second
	mostLearnt  = 5 * time.Minute
	easing      = 200
	// unnamedPause follows a 429 that has no Retry-After.
	unnamedPause = time.Minute

	restAfter = 5 // Failures in a row.
	firstRest = time.Minute
	// Each failed probe doubles the rest.
	longestRest = 30 * time.Minute

	forgetAfter = 7 * 24 * time.Hour
)

// Kind sorts answers by what they say of a host.
type Kind uint8

// The kinds of answer.
const (
	Working  Kind = iota
	Limiting      // 429.
	Broken        // No answer, or 5xx.
	Unknown       // We gave up, for reasons of our own.
)

// Answer is how a request ended.
type Answer struct {
	Kind       Kind
	RetryAfter time.Duration
}

// Health is what a host's answers have taught. Its zero value is a host in good order.
type Health struct {
	Spacing     time.Duration `cbor:"1,keyasint,omitempty"`
	PausedUntil time.Time     `cbor:"2,keyasint,omitzero"`
	Failures    int           `cbor:"3,keyasint,omitempty"`
	Rest        time.Duration `cbor:"4,keyasint,omitempty"`
	RestedUntil time.Time     `cbor:"5,keyasint,omitzero"`
	Changed     time.Time     `cbor:"6,keyasint,omitzero"`
}

// ClosedUntil returns the time before which the host takes no job of a lane.
func (h Health) ClosedUntil(lane Lane) time.Time {
	if lane == Routine && h.RestedUntil.After(h.PausedUntil) {
		return h.RestedUntil
	}
	return h.PausedUntil
}

func (h Health) probing() bool { return h.Rest > 0 }

func (h Health) stale(now time.Time) bool { return now.Sub(h.Changed) > forgetAfter }

// take learns from an answer. Spacing is what the host was given.
func (h *Health) take(answer Answer, spacing time.Duration, now time.Time) {
	paused := h.PausedUntil.After(now)
	switch answer.Kind {
	case Unknown:
		return
	case Broken:
		if h.Failures++; h.Failures >= restAfter && !h.RestedUntil.After(now) {
			h.Rest = min(max(2*h.Rest, firstRest), longestRest)
			h.RestedUntil = now.Add(h.Rest)
		}
	case Limiting:
		*h = Health{Spacing: h.Spacing, PausedUntil: h.PausedUntil}
		// Requests that were under way together are one lesson.
		if !paused {
			h.Spacing = min(max(2*spacing, leastLearnt), mostLearnt)
		}
		if until := now.Add(cmp.Or(answer.RetryAfter, unnamedPause)); until.After(h.PausedUntil) {
			h.PausedUntil = until
		}
	case Working:
		*h = Health{Spacing: h.Spacing - h.Spacing/easing, PausedUntil: h.PausedUntil}
		if h.Spacing < leastLearnt/2 && !paused {
			*h = Health{}
			return
		}
	}
	h.Changed = now
}
