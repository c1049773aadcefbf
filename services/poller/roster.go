package poller

import (
	"slices"
	"time"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/calls"
)

// The feeds that fell due while we were not running are let in this far apart,
// or closer if that would take longer than catchUpWithin.
const (
	catchUpSpacing = 50 * time.Millisecond
	catchUpWithin  = 10 * time.Minute
)

// slot is all that stays in memory of a feed.
type slot struct {
	id, host  string
	dueAt     schedule.Stamp // Zero if never.
	why       schedule.Reason
	notBefore schedule.Stamp // From the feed's own Retry-After.
	health    calls.Health

	agenda *agenda.Agenda[*slot] // The one it is on, while it is idle and has a due time.
	turn   *turn                 // Set while it is being checked.
	next   []*waiter             // For its next check.

	pagesDue map[int64]int // As in site.Forecast.Others.
	// A slot with a permit is no feed, but one request of a site in its host's line.
	permit chan error

	inLine bool
	asked  bool // A sync wants a check that has not started yet.
	full   bool // That sync wants all of a site's pages.
}

// turn is what happens to a feed while it is being checked.
type turn struct {
	waiters    []*waiter
	amendments []func(*state)
	halted     bool
	stop       func() // Set by a walk, which may take hours.
}

// halt ends a walk that is under way.
func (s *slot) halt() {
	if s.turn == nil {
		return
	}
	if s.turn.halted = true; s.turn.stop != nil {
		s.turn.stop()
	}
}

func (s *slot) idle() bool { return !s.inLine && s.turn == nil }

func (s *slot) dueBy(now time.Time) bool { return s.dueAt != 0 && s.dueAt <= schedule.StampOf(now) }

// roster orders a shard's feeds by their due times, and keeps the counts that
// the overview needs. It does no I/O and reads no clock.
type roster struct {
	slots map[string]*slot

	regular agenda.Agenda[*slot]
	pinged  agenda.Agenda[*slot] // These need no tick.
	late    agenda.Agenda[*slot] // These fell due before we started.

	started, nextLate time.Time

	byHealth map[calls.Health]int
	byMinute map[int64]int // Of the due times.
}

func newRoster(now time.Time) *roster {
	return &roster{slots: map[string]*slot{}, started: now, byHealth: map[calls.Health]int{}, byMinute: map[int64]int{}}
}

func (r *roster) agendas() []*agenda.Agenda[*slot] {
	return []*agenda.Agenda[*slot]{&r.pinged, &r.late, &r.regular}
}

func (r *roster) holds(s *slot) bool { return r.slots[s.id] == s }

func (r *roster) remove(s *slot) {
	r.set(s, schedule.Plan{}, "")
	r.setPagesDue(s, nil)
	delete(r.slots, s.id)
}

func minuteOf(at schedule.Stamp) int64 { return int64(at) / int64(time.Minute) }

func count[Key comparable](counts map[Key]int, from, to Key) {
	var none Key
	if from != none {
		if counts[from]--; counts[from] == 0 {
			delete(counts, from)
		}
	}
	if to != none {
		counts[to]++
	}
}

// set gives a feed its next check, and its health.
func (r *roster) set(s *slot, plan schedule.Plan, health calls.Health) {
	dueAt := schedule.StampOf(plan.At)
	count(r.byMinute, minuteOf(s.dueAt), minuteOf(dueAt))
	if health != s.health {
		count(r.byHealth, s.health, health)
	}
	s.dueAt, s.why, s.health = dueAt, plan.Why, health

	r.unlist(s)
	switch {
	case dueAt == 0 || !s.idle():
		return
	case plan.Why == schedule.Pinged, plan.Why == schedule.Resumed:
		s.agenda = &r.pinged
	case plan.At.Before(r.started) && plan.Why != schedule.FirstCheck && plan.Why != schedule.Needed:
		s.agenda = &r.late
	default:
		s.agenda = &r.regular
	}
	s.agenda.Set(s, plan.At)
}

func (r *roster) setPagesDue(s *slot, pagesDue map[int64]int) {
	for minute, pages := range s.pagesDue {
		if r.byMinute[minute] -= pages; r.byMinute[minute] == 0 {
			delete(r.byMinute, minute)
		}
	}
	for minute, pages := range pagesDue {
		r.byMinute[minute] += pages
	}
	s.pagesDue = pagesDue
}

func (r *roster) unlist(s *slot) {
	if s.agenda != nil {
		s.agenda.Remove(s)
		s.agenda = nil
	}
}

// due passes on the feeds that start by themselves, and returns when the next does.
// Unless auto is set, those are only the pinged ones. Take must unlist each.
func (r *roster) due(now time.Time, auto bool, take func(*slot)) time.Time {
	drain(&r.pinged, now, take)
	if !auto {
		return r.pinged.Next()
	}
	drain(&r.regular, now, take)
	next := agenda.Earliest(r.pinged.Next(), r.regular.Next())
	if r.late.Next().IsZero() {
		return next
	}
	if now.Sub(r.nextLate) > time.Second {
		r.nextLate = now
	}
	for ; !r.nextLate.After(now); r.nextLate = r.nextLate.Add(min(catchUpSpacing, catchUpWithin/time.Duration(len(r.slots)))) {
		if s, found := r.late.Pop(now); found {
			take(s)
		}
	}
	return agenda.Earliest(next, r.nextLate)
}

func drain(from *agenda.Agenda[*slot], by time.Time, take func(*slot)) {
	for s, found := from.Pop(by); found; s, found = from.Pop(by) {
		take(s)
	}
}

// soonest returns up to limit idle feeds that are due by a time, in order.
func (r *roster) soonest(by time.Time, limit int) (slots []*slot) {
	for _, from := range r.agendas() {
		for range limit {
			s, found := from.Pop(by)
			if !found {
				break
			}
			slots = append(slots, s)
		}
	}
	for _, s := range slots {
		s.agenda.Set(s, s.dueAt.Time())
	}
	slices.SortFunc(slots, func(a, b *slot) int { return a.dueAt.Time().Compare(b.dueAt.Time()) })
	return slots[:min(len(slots), limit)]
}
