// Package hosts lines up fetches of any kind, and lets each start when its host
// and the overall cap have room. It does no I/O and reads no clock.
package hosts

import (
	"time"

	"github.com/feedwire/feedwire/shared/agenda"
)

// A host is behind when its line has not been empty for this long, or will take this long to clear.
const behindAfter = 5 * time.Minute

const longLine = 1000

// Limits are the operator's settings.
type Limits interface {
	// LimitsOf returns how many requests a host gets at once, and the least time between two.
	LimitsOf(host string) (concurrency int, spacing time.Duration)
	// Cap returns how many requests may start in any window of some length.
	Cap() (requests int, per time.Duration)
}

// Queue holds each job at most once. It is not safe for concurrent use.
type Queue[Job comparable] struct {
	limits Limits
	hosts  map[string]*host[Job]
	places map[Job]place[Job]
	most   int                       // The most jobs that places has held.
	ready  agenda.Agenda[*host[Job]] // The hosts that have a job in line and room for it.
	behind agenda.Agenda[*host[Job]] // By when each counts as behind.
	starts window
}

// Lane ranks a job among those of its host.
type Lane uint8

// The lanes.
const (
	Routine Lane = iota
	// Urgent jobs go first, and do not wait for a resting host.
	Urgent
)

type place[Job comparable] struct {
	host *host[Job]
	lane Lane
}

type host[Job comparable] struct {
	Health
	name       string
	lines      [2][]Job // By lane. They may still hold jobs that have left.
	waiting    [2]int
	busySince  time.Time
	fetching   int
	lastStart  time.Time
	lastToFail Job
}

func (h *host[Job]) inLine() int { return h.waiting[Routine] + h.waiting[Urgent] }

// NewQueue returns an empty queue.
func NewQueue[Job comparable](limits Limits) *Queue[Job] {
	return &Queue[Job]{limits: limits, hosts: map[string]*host[Job]{}, places: map[Job]place[Job]{}}
}

// SetLimits applies new limits, also to the jobs in line.
func (q *Queue[Job]) SetLimits(limits Limits, now time.Time) {
	q.limits = limits
	for _, h := range q.hosts {
		q.offer(h, now)
	}
}

func (q *Queue[Job]) host(name string) *host[Job] {
	h := q.hosts[name]
	if h == nil {
		h = &host[Job]{name: name}
		q.hosts[name] = h
	}
	return h
}

// Add puts a job in line, or moves it up to a better lane.
func (q *Queue[Job]) Add(job Job, hostName string, lane Lane, now time.Time) {
	h := q.host(hostName)
	if h.inLine() == 0 {
		h.busySince = now
	}
	if old, listed := q.places[job]; listed && old.lane >= lane {
		return
	} else if listed {
		h.waiting[old.lane]--
	}
	q.places[job] = place[Job]{h, lane}
	h.lines[lane] = append(h.lines[lane], job)
	h.waiting[lane]++
	q.offer(h, now)
}

// Remove takes a job out of line, if it is in it.
func (q *Queue[Job]) Remove(job Job, now time.Time) {
	if at, listed := q.places[job]; listed {
		q.leave(job, at)
		q.offer(at.host, now)
	}
}

func (q *Queue[Job]) leave(job Job, at place[Job]) {
	q.most = max(q.most, len(q.places))
	if delete(q.places, job); len(q.places) == 0 && q.most > longLine {
		q.places, q.most = map[Job]place[Job]{}, 0 // An emptied map keeps its memory.
	}
	if at.host.waiting[at.lane]--; at.host.waiting[at.lane] == 0 {
		at.host.lines[at.lane] = nil
	}
}

func (h *host[Job]) firstLane() Lane {
	if h.waiting[Urgent] > 0 {
		return Urgent
	}
	return Routine
}

// offer works out when a host can take its next job.
func (q *Queue[Job]) offer(h *host[Job], now time.Time) {
	if h.inLine() == 0 {
		q.ready.Remove(h)
		q.behind.Remove(h)
		return
	}
	concurrency, spacing := q.limitsOf(h)
	if h.probing() {
		concurrency = 1
	}
	at := h.lastStart.Add(spacing)
	closedUntil := h.ClosedUntil(h.firstLane())
	if closedUntil.After(at) {
		at = closedUntil
	}
	switch {
	case h.fetching >= concurrency:
		q.ready.Remove(h)
	case at.After(now):
		q.ready.Set(h, at)
	default:
		q.ready.Set(h, now) // Hosts that are ready take turns.
	}
	if closedUntil.After(now) || spacing*time.Duration(h.inLine()) > behindAfter {
		q.behind.Set(h, h.busySince)
	} else {
		q.behind.Set(h, h.busySince.Add(behindAfter))
	}
}

func (q *Queue[Job]) limitsOf(h *host[Job]) (concurrency int, spacing time.Duration) {
	concurrency, spacing = q.limits.LimitsOf(h.name)
	return concurrency, max(spacing, h.Spacing)
}

// Start returns a job that may start now, if there is one. Call Done when its request has ended.
func (q *Queue[Job]) Start(now time.Time) (job Job, ok bool) {
	if q.opens().After(now) {
		return job, false
	}
	h, ok := q.ready.Pop(now)
	if !ok {
		return job, false
	}
	at := place[Job]{h, h.firstLane()}
	for more := true; more; more = q.places[job] != at {
		job, h.lines[at.lane] = h.lines[at.lane][0], h.lines[at.lane][1:]
	}
	q.leave(job, at)
	h.fetching++
	h.lastStart = now
	_, per := q.limits.Cap()
	q.starts.add(now, per)
	q.offer(h, now)
	return job, true
}

func (q *Queue[Job]) opens() time.Time { return q.starts.opens(q.limits.Cap()) }

// Next returns when Start will next have a job, or zero if that takes an Add or a Done.
func (q *Queue[Job]) Next() time.Time {
	next := q.ready.Next()
	if opens := q.opens(); !next.IsZero() && opens.After(next) {
		return opens
	}
	return next
}

// Done frees a job's host, and learns from its answer. It reports whether the host's Health changed.
func (q *Queue[Job]) Done(job Job, hostName string, answer Answer, now time.Time) (changed bool) {
	h := q.host(hostName)
	h.fetching--
	before := h.Health
	// One broken address says nothing of the others.
	if answer.Kind != Broken || job != h.lastToFail || h.probing() {
		_, spacing := q.limitsOf(h)
		h.take(answer, spacing, now)
	}
	if answer.Kind == Broken {
		h.lastToFail = job
	}
	q.offer(h, now)
	return h.Health != before
}

// Health returns what has been learnt of a host.
func (q *Queue[Job]) Health(hostName string) Health {
	if h := q.hosts[hostName]; h != nil {
		return h.Health
	}
	return Health{}
}

// Restore sets a host's Health from an earlier run.
func (q *Queue[Job]) Restore(hostName string, health Health) { q.host(hostName).Health = health }

// Waiting yields the jobs in a host's line.
func (q *Queue[Job]) Waiting(hostName string) func(yield func(Job, Lane) bool) {
	return func(yield func(Job, Lane) bool) {
		h := q.host(hostName)
		for lane, line := range h.lines {
			for _, job := range line {
				if at := (place[Job]{h, Lane(lane)}); q.places[job] == at && !yield(job, at.lane) {
					return
				}
			}
		}
	}
}

// Backlog describes a host that cannot keep up.
type Backlog struct {
	Host    string
	Health  Health
	Waiting int
	Since   time.Time
	Spacing time.Duration
}

// Behind returns up to limit hosts that cannot keep up, the longest behind first.
func (q *Queue[Job]) Behind(limit int, now time.Time) (backlogs []Backlog) {
	var taken []*host[Job]
	for h, ok := q.behind.Pop(now); ok; h, ok = q.behind.Pop(now) {
		_, spacing := q.limitsOf(h)
		backlogs = append(backlogs, Backlog{h.name, h.Health, h.inLine(), h.busySince, spacing})
		if taken = append(taken, h); len(taken) == limit {
			break
		}
	}
	for _, h := range taken {
		q.behind.Set(h, h.busySince)
	}
	return backlogs
}

// Sweep forgets the idle hosts whose Health is empty or stale, and returns the names of the stale ones.
func (q *Queue[Job]) Sweep(now time.Time) (stale []string) {
	for name, h := range q.hosts {
		if _, spacing := q.limitsOf(h); h.inLine()+h.fetching == 0 && now.Sub(h.lastStart) > spacing && h.stale(now) {
			if delete(q.hosts, name); h.Health != (Health{}) {
				stale = append(stale, name)
			}
		}
	}
	return stale
}
