package poller

import (
	"context"
	"sync"
	"time"

	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/catalog"
)

const (
	// maxChecks leaves room for healthy hosts beside thousands that hang.
	maxChecks = 4096
	// clockCheck bounds a wait, since timers do not count the time a machine sleeps.
	clockCheck = time.Minute
)

// dispatch starts checks as feeds fall due and hosts have room, until ctx ends.
func (p *poller) dispatch(ctx context.Context) error {
	var checks sync.WaitGroup
	defer checks.Wait()
	running := 0 // Guarded by mu.
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-p.wake:
		case <-timer.C:
		}
		p.mu.Lock()
		p.refresh()
		now := time.Now()
		next := now.Add(clockCheck)
		if p.Catalog.Settings().ScheduleOf(nil).Mode == catalog.Auto {
			for s := p.queue.popDue(now); s != nil; s = p.queue.popDue(now) {
				p.queue.request(s)
			}
			next = agenda.Earliest(next, p.queue.due.Next())
		}
		for running < maxChecks && !p.differ.congested() {
			s := p.queue.start(now)
			if s == nil {
				next = agenda.Earliest(next, p.queue.ready.Next())
				break
			}
			waiters := s.waiters
			s.waiters = nil
			running++
			checks.Go(func() {
				result := p.check(ctx, s.id, func() { p.locked(func() { p.queue.fetched(s) }) })
				p.locked(func() {
					running--
					p.queue.finish(s, result.next)
					if f := p.Catalog.Feed(s.id); f != nil {
						s.amendments = nil
						p.plan(s, f)
					}
					release(waiters, result)
				})
			})
		}
		p.mu.Unlock()
		timer.Reset(next.Sub(now))
	}
}

// locked changes the queue, and has the dispatcher look at it again.
func (p *poller) locked(change func()) {
	p.mu.Lock()
	change()
	p.mu.Unlock()
	p.poke()
}
