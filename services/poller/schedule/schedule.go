// Package schedule decides when a feed is checked next, and says why. It does no
// I/O and reads no clock.
package schedule

import (
	"cmp"
	"math/rand/v2"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/catalog"
)

// Reason says in plain words why a check is planned for when it is, or why none is.
type Reason string

// The reasons.
const (
	FirstCheck   Reason = "it has not been checked yet"
	Fixed        Reason = "its interval is fixed"
	Unlearnt     Reason = "the default interval applies until its rhythm is known"
	Learnt       Reason = "it follows the feed's learnt rhythm"
	Busy         Reason = "it is busy, so the shortest interval applies"
	Quiet        Reason = "it is quiet, so the longest interval applies"
	AfterGap     Reason = "the last check may have missed items"
	Wished       Reason = "its publisher asks not to be checked sooner"
	Skipped      Reason = "its publisher asks to skip the hours before"
	Finished     Reason = "its publisher says that it is finished"
	Pushed       Reason = "its hub pushes changes, so this is only a safety check"
	LeaseEnds    Reason = "its hub's lease ends then"
	Pinged       Reason = "its hub announced a change"
	BackingOff   Reason = "it is failing, so the checks back off"
	RetryAfter   Reason = "its server said when to come back"
	Gone         Reason = "its server says that it is gone for good"
	Paused       Reason = "it is paused"
	Manual       Reason = "the mode is manual"
	Needed       Reason = "an import, trigger or output needs its items"
	Reconfigured Reason = "its settings changed after it failed"
	Paced        Reason = "it follows how often the page has changed"
	PageDue      Reason = "a page falls due then"
	Resumed      Reason = "a walk has begun and is not finished"
	Reread       Reason = "its settings changed"
	HostPaused   Reason = "its host asked for a pause"
	HostRested   Reason = "its host keeps failing, and is being rested"
)

// TrustValidators is how long after nothing but 304s one request goes without validators.
const TrustValidators = 7 * catalog.Day

const (
	// The pages of a site that fall due within this part of the shortest interval are fetched together.
	refreshesPerMin = 15

	maxBackoff = 6 * time.Hour
	// Each ping that leads to nothing doubles the wait for the next, within these bounds.
	minPingWait = time.Second
	maxPingWait = 5 * time.Minute
)

// Terms are what a feed's schedule depends on, beside its History.
type Terms struct {
	Default, Min, Max time.Duration
	Every             time.Duration // Zero is adaptive.
	PushedUntil       time.Time     // How long a hub can be relied on.
	PageDue           time.Time     // Of a site's first page.
	Seed              uint64        // Keeps feeds from falling due together.
}

// TermsOf returns the terms that the operator set for a feed.
func TermsOf(f *catalog.Feed, settings *catalog.Settings) Terms {
	s := settings.ScheduleOf(f)
	return Terms{Default: s.Default.D(), Min: s.Min.D(), Max: s.Max.D(), Every: f.Interval(), Seed: xxh3.HashString(f.ID)}
}

// Plan is a feed's next check.
type Plan struct {
	At  time.Time // Zero if never.
	Why Reason
}

// Next plans the check after a feed's last. It needs at least one.
func Next(h *History, terms Terms) Plan {
	last := h.LastCheck.Time()
	var plan Plan
	switch {
	case h.Gone:
		return Plan{Why: Gone}
	case h.Failures > 0:
		plan = backOff(h, terms)
	case h.Pinged:
		plan = Plan{last.Add(doubled(minPingWait, h.IdlePings, maxPingWait)), Pinged}
	default:
		plan = usual(h, terms)
	}
	return plan.NotBefore(h.NotBefore.Time(), RetryAfter)
}

// NotBefore puts a planned check off until at, if that is later.
func (p Plan) NotBefore(at time.Time, why Reason) Plan {
	if !p.At.IsZero() && at.After(p.At) {
		return Plan{at, why}
	}
	return p
}

func usual(h *History, terms Terms) Plan {
	last := h.LastCheck.Time()
	latest := last.Add(terms.Max)
	switch {
	case !terms.PageDue.IsZero():
		return Plan{terms.PageDue, PageDue}.NotBefore(last.Add(min(terms.Min, cmp.Or(terms.Every, terms.Min))/refreshesPerMin), PageDue)
	case terms.Every > 0:
		return Plan{last.Add(terms.Every), Fixed}
	case h.Wishes.Finished:
		return Plan{latest, Finished}
	case terms.PushedUntil.After(latest):
		return Plan{latest, Pushed}
	}
	plan := adapt(h, terms).NotBefore(terms.PushedUntil, LeaseEnds)
	plan = plan.NotBefore(last.Add(min(h.Wishes.wait(), terms.Max)), Wished)
	return plan.NotBefore(h.Wishes.firstAllowed(plan.At, latest), Skipped)
}

func adapt(h *History, terms Terms) Plan {
	last := h.LastCheck.Time()
	wait, why := terms.Default, Unlearnt
	if h.Pace.Period > 0 {
		wait, why = h.Pace.learnt(terms), Paced
	} else if h.Rhythm.known(last) {
		switch wait, why = h.Rhythm.wait(last, terms.Min, terms.Max, chance(h, terms)), Learnt; wait {
		case terms.Min:
			why = Busy
		case terms.Max:
			why = Quiet
		}
	}
	if h.GapAfter > 0 {
		if shorter := max(min(wait, h.GapAfter)/2, terms.Min); shorter < wait {
			wait, why = shorter, AfterGap
		}
	}
	return Plan{last.Add(wait), why}
}

func backOff(h *History, terms Terms) Plan {
	if h.Failures == 1 && h.NotBefore != 0 {
		return Plan{h.NotBefore.Time(), RetryAfter}
	}
	last := h.LastCheck.Time()
	first := cmp.Or(terms.Every, max(min(adapt(h, terms).At.Sub(last), terms.Default), min(h.Wishes.wait(), terms.Max)))
	if h.Passing {
		first = min(first, time.Minute)
	}
	// The jitter only lengthens, so the doubling stops short of the bound.
	wait := doubled(first, h.Failures-1, maxBackoff*5/6)
	return Plan{last.Add(wait + time.Duration(chance(h, terms)*float64(wait/5))), BackingOff}
}

func doubled(wait time.Duration, times int, limit time.Duration) time.Duration {
	for ; times > 0 && wait < limit; times-- {
		wait *= 2
	}
	return min(wait, limit)
}

// chance is a number in [0, 1) that is new for each check and the same after a restart.
func chance(h *History, terms Terms) float64 {
	return float64(rand.NewPCG(terms.Seed, uint64(h.LastCheck)).Uint64()>>11) / (1 << 53)
}
