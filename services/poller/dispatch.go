package poller

import (
	"context"
	"log/slog"
	"time"

	"github.com/feedwire/feedwire/services/poller/hosts"
	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

// maxChecks leaves room for healthy hosts beside thousands that hang.
const maxChecks = 4096

// dispatch starts checks as feeds fall due and hosts have room, until ctx ends.
func (p *poller) dispatch(ctx context.Context) error {
	checks := newCrew()
	defer checks.dismiss()
	start := func(c *check) {
		checks.start(func() {
			c.run(ctx)
			// If we are stopping, that is not the feed's failure.
			if c.err == nil || ctx.Err() == nil {
				p.locked(c.conclude)
			}
		})
	}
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
		if p.replanSome() {
			p.wake.Ring()
		}
		now := time.Now()
		nextDue := p.roster.due(now, p.mode() == catalog.Auto, func(s *slot) { p.lineUp(s, now) })
		next := agenda.Earliest(nextDue, p.startChecks(now, start))
		p.mu.Unlock()
		timer.Reset(agenda.Wait(next, now))
	}
}

// startChecks returns when it should be called again, or zero if that takes a change.
func (p *poller) startChecks(now time.Time, start func(*check)) time.Time {
	for p.running < maxChecks && !p.differ.congested() {
		if p.memory.isLow(now) {
			return now.Add(lowMemoryRecheck)
		}
		s, found := p.hosts.Start(now)
		if !found {
			return p.hosts.Next()
		}
		if s.permit != nil {
			p.running++
			s.permit <- nil
			continue
		}
		c := &check{poller: p, slot: s, revision: p.Catalog.Revision(), feed: p.Catalog.Feed(s.id), asked: s.asked, full: s.full}
		if c.feed == nil { // We are about to hear of its removal.
			p.hosts.Done(s, s.host, hosts.Answer{Kind: hosts.Unknown}, now)
			continue
		}
		s.turn, s.next, s.inLine, s.asked, s.full = &turn{waiters: s.next}, nil, false, false, false
		p.running++
		start(c)
	}
	return time.Time{}
}

// lineUp has a feed checked as soon as its host allows. Nobody waits for a check that is put off.
func (p *poller) lineUp(s *slot, now time.Time) {
	if s.turn != nil {
		return // It comes back here when that check ends.
	}
	if s.asked && s.notBefore > schedule.StampOf(now) {
		s.asked = false
		s.release(calls.SyncResult{Deferred: 1})
		return
	}
	lane := hosts.Routine
	if s.asked || s.why == schedule.Pinged {
		lane = hosts.Urgent
	}
	p.roster.unlist(s)
	s.inLine = true
	p.hosts.Add(s, s.host, lane, now)
	if p.hosts.Health(s.host).ClosedUntil(lane).After(now) {
		s.release(calls.SyncResult{Deferred: 1})
	}
}

// withdraw takes a feed out of line.
func (p *poller) withdraw(s *slot, now time.Time) {
	p.hosts.Remove(s, now)
	s.inLine, s.asked = false, false
	s.release(calls.SyncResult{Deferred: 1})
}

// freeHost ends a feed's use of its host, and keeps what the answer taught.
func (p *poller) freeHost(s *slot, answer hosts.Answer, now time.Time) {
	p.locked(func() {
		before := p.hosts.Health(s.host)
		if !p.hosts.Done(s, s.host, answer, now) {
			return
		}
		tx, health := p.local.Begin(), p.hosts.Health(s.host)
		if health == (hosts.Health{}) {
			tx.Delete(hostPrefix + s.host)
		} else {
			tx.Save(hostPrefix+s.host, health)
		}
		_ = p.local.Commit(tx) // Only a read can spoil it.

		until := health.ClosedUntil(hosts.Routine)
		if until.After(now) && !before.ClosedUntil(hosts.Routine).After(now) {
			slog.Warn("leaving a host alone", "host", s.host, "for", until.Sub(now))
		}
		if health.PausedUntil.After(before.PausedUntil) || health.RestedUntil.After(before.RestedUntil) {
			for waiting, lane := range p.hosts.Waiting(s.host) {
				if health.ClosedUntil(lane).After(now) {
					p.putOff(waiting, now)
				}
			}
		}
	})
}
