package poller

import (
	"time"

	"github.com/feedwire/feedwire/shared/agenda"
)

// queue decides which feed is fetched next, within each host's limits. It does
// no I/O and reads no clock.
type queue struct {
	limits func(host string) (concurrency int, spacing time.Duration)

	slots map[string]*slot
	hosts map[string]*host
	due   agenda.Agenda[*slot] // The idle feeds.
	ready agenda.Agenda[*host] // The hosts that have a feed in line and room for it.
}

type phase uint8

const (
	idle phase = iota
	inLine
	checking
)

// slot is a feed's place in the queue. It is all that stays in memory of a feed.
type slot struct {
	id      string
	host    *host
	dueAt   time.Time // Zero if never.
	phase   phase
	again   bool // A sync came while it was being checked, maybe too late for that check.
	removed bool

	waiters []*waiter // For its next check.

	amendments []func(*state)
}

type host struct {
	name      string
	feeds     int
	line      []*slot
	fetching  int
	lastStart time.Time
}

func newQueue(limits func(string) (int, time.Duration)) *queue {
	return &queue{limits: limits, slots: map[string]*slot{}, hosts: map[string]*host{}}
}

// add returns a feed's slot, making it if it is new.
func (q *queue) add(id, hostName string) *slot {
	if s := q.slots[id]; s != nil && s.host.name == hostName {
		return s
	}
	q.remove(id)
	h := q.hosts[hostName]
	if h == nil {
		h = &host{name: hostName}
		q.hosts[hostName] = h
	}
	h.feeds++
	q.slots[id] = &slot{id: id, host: h}
	return q.slots[id]
}

func (q *queue) remove(id string) {
	s := q.slots[id]
	if s == nil {
		return
	}
	s.removed = true
	delete(q.slots, id)
	q.due.Remove(s)
	if s.host.feeds--; s.host.feeds == 0 {
		delete(q.hosts, s.host.name)
	}
	release(s.waiters, checked{failed: true})
	s.waiters = nil
}

func (q *queue) setDue(s *slot, at time.Time) {
	if s.dueAt = at; s.phase == idle && !at.IsZero() && !s.removed {
		q.due.Set(s, at)
	} else {
		q.due.Remove(s)
	}
}

// popDue returns an idle feed that is due, or nil.
func (q *queue) popDue(now time.Time) *slot {
	s, _ := q.due.Pop(now)
	return s
}

// request puts a feed in line for a check that starts after now.
func (q *queue) request(s *slot) {
	switch s.phase {
	case checking:
		s.again = true
	case idle:
		q.due.Remove(s)
		s.phase, s.host.line = inLine, append(s.host.line, s)
		q.offer(s.host)
	}
}

func (q *queue) offer(h *host) {
	if concurrency, spacing := q.limits(h.name); len(h.line) > 0 && h.fetching < concurrency {
		q.ready.Set(h, h.lastStart.Add(spacing))
	}
}

// start returns a feed to fetch now, or nil. Call fetched and then finish for it.
func (q *queue) start(now time.Time) *slot {
	for {
		h, ready := q.ready.Pop(now)
		if !ready {
			return nil
		}
		s := h.line[0]
		h.line[0], h.line = nil, h.line[1:]
		if !s.removed {
			s.phase, h.lastStart = checking, now
			h.fetching++
		}
		q.offer(h)
		if !s.removed {
			return s
		}
	}
}

// fetched frees the host while the differ works.
func (q *queue) fetched(s *slot) {
	s.host.fetching--
	q.offer(s.host)
}

func (q *queue) finish(s *slot, next time.Time) {
	s.phase = idle
	q.setDue(s, next)
	if s.again && !s.removed {
		s.again = false
		q.request(s)
	}
}
