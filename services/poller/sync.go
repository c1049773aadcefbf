package poller

import (
	"context"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

// waiter collects the results of one sync's checks. The poller's mu guards it.
type waiter struct {
	result  calls.SyncResult
	pending int
	done    chan struct{}
}

func release(waiters []*waiter, c checked) {
	for _, w := range waiters {
		w.result.Add(calls.SyncResult{New: c.outcome.New, Updated: c.outcome.Updated, Deleted: c.outcome.Deleted})
		if c.failed {
			w.result.Failed++
		}
		if w.pending--; w.pending == 0 {
			close(w.done)
		}
	}
}

func (p *poller) sync(ctx context.Context, req calls.SyncRequest) (calls.SyncResult, error) {
	if err := p.Catalog.WaitFor(ctx, req.Revision); err != nil {
		return calls.SyncResult{}, err
	}
	w, feeds := &waiter{done: make(chan struct{})}, 0
	p.locked(func() {
		p.refresh()
		for _, s := range p.selected(req) {
			p.queue.request(s)
			if feeds++; req.Wait {
				s.waiters = append(s.waiters, w)
			}
		}
		w.result.Feeds, w.pending = feeds, feeds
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

// selected returns this shard's feeds that a sync is for. A paused feed is
// checked only when it is asked for by name.
func (p *poller) selected(req calls.SyncRequest) (slots []*slot) {
	switch {
	case req.DueOnly && p.Catalog.Settings().ScheduleOf(nil).Mode == catalog.Manual:
	case len(req.Feeds) > 0:
		for _, id := range req.Feeds {
			if s := p.queue.slots[id]; s != nil && (!req.DueOnly || s.phase == idle && !s.dueAt.IsZero() && s.dueAt.Before(time.Now())) {
				slots = append(slots, s)
			}
		}
	case req.DueOnly:
		now := time.Now()
		for s := p.queue.popDue(now); s != nil; s = p.queue.popDue(now) {
			slots = append(slots, s)
		}
	default:
		for id, s := range p.queue.slots {
			if f := p.Catalog.Feed(id); f != nil && !f.Paused && (req.Project == "" || f.Project == req.Project) {
				slots = append(slots, s)
			}
		}
	}
	return slots
}

func (p *poller) statuses(_ context.Context, ids []string) (map[string]calls.FeedStatus, error) {
	tx, all := p.local.Begin(), map[string]calls.FeedStatus{}
	for _, id := range ids {
		p.mu.Lock()
		mine := p.queue.slots[id] != nil
		p.mu.Unlock()
		f := p.Catalog.Feed(id)
		if !mine || f == nil {
			continue
		}
		s, schedule := loadState(tx, f), p.Catalog.Settings().ScheduleOf(f)
		status := calls.FeedStatus{Title: s.Title, Items: s.Items, LastCheck: s.LastCheck.UTC(), LastSuccess: s.LastSuccess.UTC(), Error: s.Error, Push: s.Hub.State, PushReason: s.Hub.Reason}
		if schedule.Mode != catalog.Manual {
			status.NextCheck = nextCheck(f, schedule, s, p.Catalog.NeedsOf(f)).UTC()
		}
		all[id] = status
	}
	return all, tx.Err()
}
