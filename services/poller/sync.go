package poller

import (
	"context"
	"slices"
	"time"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

// tickGrace is the most that a tick brings a fixed interval forward. Without it
// an hourly cron job would come just too early for an hourly feed every other time.
const tickGrace = 2 * time.Minute

// waiter collects the results of one sync's checks. The poller's mu guards it.
type waiter struct {
	result  calls.SyncResult
	pending int
	done    chan struct{}
}

func release(waiters []*waiter, result calls.SyncResult) {
	for _, w := range waiters {
		w.result.Add(result)
		if w.pending--; w.pending == 0 {
			close(w.done)
		}
	}
}

// release answers those who wait for a check that has not started.
func (s *slot) release(result calls.SyncResult) {
	release(s.next, result)
	s.next = nil
}

func (p *poller) sync(ctx context.Context, req calls.SyncRequest) (calls.SyncResult, error) {
	if err := p.Catalog.WaitFor(ctx, req.Revision); err != nil {
		return calls.SyncResult{}, err
	}
	w, feeds := &waiter{done: make(chan struct{})}, 0
	p.replanAll()
	p.locked(func() {
		now := time.Now()
		slots := p.selected(req, now)
		feeds = len(slots)
		w.result.Feeds, w.pending = feeds, feeds
		for _, s := range slots {
			switch {
			case !req.Wait:
			case req.DueOnly && s.turn != nil: // A tick joins a check under way; a sync may have come too late for it.
				s.turn.waiters = append(s.turn.waiters, w)
			default:
				s.next = append(s.next, w)
			}
			s.asked, s.full = s.asked || !req.DueOnly, s.full || req.Full && !req.DueOnly
			p.lineUp(s, now)
		}
		if req.DueOnly && len(req.Feeds) == 0 {
			p.activity.ran(now)
		}
	})
	if !req.Wait || feeds == 0 {
		return calls.SyncResult{Feeds: feeds}, nil
	}
	select {
	case <-ctx.Done():
		return calls.SyncResult{}, context.Cause(ctx)
	case <-w.done:
		return w.result, ctx.Err()
	}
}

// selected returns this shard's feeds that a sync is for. One that is paused or
// gone is checked only when it is asked for by name.
func (p *poller) selected(req calls.SyncRequest, now time.Time) (slots []*slot) {
	switch {
	case len(req.Feeds) > 0:
		for _, id := range slices.Compact(slices.Sorted(slices.Values(req.Feeds))) {
			if s := p.roster.slots[id]; s != nil {
				slots = append(slots, s)
			}
		}
	case req.DueOnly:
		slots = p.roster.soonest(now.Add(tickGrace), len(p.roster.slots))
		if req.Wait {
			slots = append(slots, p.underWay()...)
		}
	default:
		for id, s := range p.roster.slots {
			if f := p.Catalog.Feed(id); f != nil && !f.Paused && s.health != calls.HealthGone && (req.Project == "" || f.Project == req.Project) {
				slots = append(slots, s)
			}
		}
	}
	if req.DueOnly {
		slots = slices.DeleteFunc(slots, func(s *slot) bool { return !p.dueAtTick(s, now) })
	}
	return slots
}

func (p *poller) underWay() (slots []*slot) {
	for _, s := range p.roster.slots {
		if !s.idle() {
			slots = append(slots, s)
		}
	}
	return slots
}

func (p *poller) dueAtTick(s *slot, now time.Time) bool {
	if f := p.Catalog.Feed(s.id); f != nil && (s.why == schedule.Fixed || s.why == schedule.PageDue) {
		now = now.Add(graceOf(f))
	}
	return s.dueBy(now)
}

func graceOf(f *catalog.Feed) time.Duration { return min(f.Interval()/20, tickGrace) }
