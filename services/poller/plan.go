package poller

import (
	"cmp"
	"time"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
)

// nextCheck joins the operator's part to the schedule's.
func (p *poller) nextCheck(f *catalog.Feed, s *state) schedule.Plan {
	settings, h := p.Catalog.Settings(), &s.History
	last, terms := h.LastCheck.Time(), schedule.TermsOf(f, settings)
	var plan schedule.Plan
	switch {
	case f.Paused:
		plan.Why = schedule.Paused
	case s.Pages.Unfinished && h.Failures == 0:
		plan = schedule.Plan{At: cmp.Or(last, f.Created), Why: schedule.Resumed}
	case p.mode() == catalog.Manual:
		plan.Why = schedule.Manual
	case h.LastCheck == 0:
		plan = schedule.Plan{At: f.Created, Why: schedule.FirstCheck}
	case h.Failures > 0 && f.Updated.After(last):
		plan = schedule.Plan{At: f.Updated, Why: schedule.Reconfigured}
	case h.Failures > 0 && !h.Gone && settings.Updated.After(last):
		plan = schedule.Plan{At: settings.Updated, Why: schedule.Reconfigured}
	case h.Failures == 0 && len(s.unserved(p.Catalog.NeedsOf(f))) > 0:
		plan = schedule.Plan{At: last, Why: schedule.Needed}
	case h.Failures == 0 && s.Pages.outdated(f, terms):
		plan = schedule.Plan{At: last, Why: schedule.Reread}
	default:
		terms.PushedUntil, terms.PageDue = p.pushedUntil(s), s.Pages.Forecast.First.Time()
		plan = schedule.Next(h, terms)
	}
	return plan.NotBefore(h.NotBefore.Time(), schedule.RetryAfter)
}

// plan sets a feed's due time from its state. The caller holds mu.
func (p *poller) plan(s *slot, f *catalog.Feed, state *state) {
	plan := p.nextCheck(f, state)
	if now := time.Now(); s.inLine && !s.asked && (plan.At.IsZero() || plan.At.After(now.Add(tickGrace))) {
		p.withdraw(s, now)
	}
	s.notBefore = state.History.NotBefore
	p.roster.set(s, plan, state.health(f))
	if plan.Why == schedule.PageDue {
		p.roster.setPagesDue(s, state.Pages.Forecast.Others)
	} else {
		p.roster.setPagesDue(s, nil)
	}
	if state.Hub.Untold {
		p.advertiseLater(f.ID)
	}
}

func (p *poller) enrol(f *catalog.Feed) {
	host, s := fetch.Host(f.URL), p.roster.slots[f.ID]
	if s == nil || s.host != host {
		if p.strike(f.ID); p.Bus.ShardOf(host) != p.shard {
			return
		}
		s = &slot{id: f.ID, host: host}
		p.roster.slots[f.ID] = s
	}
	if p.listening.Load() {
		p.plan(s, f, loadState(p.local.Begin(), f))
	}
}

func (p *poller) strike(feedID string) {
	if s := p.roster.slots[feedID]; s != nil {
		s.halt()
		p.withdraw(s, time.Now())
		p.roster.remove(s)
	}
}

// shardLimits gives a shard its part of the overall cap.
type shardLimits struct {
	*catalog.Settings
	shards int
}

func (l shardLimits) Cap() (int, time.Duration) {
	requests, per := l.Settings.Cap()
	if requests < l.shards {
		return 1, per / time.Duration(requests) * time.Duration(l.shards)
	}
	return requests / l.shards, per
}

// amend changes a feed's state from outside a check. A check under way repeats the change on its own copy.
func (p *poller) amend(feedID string, change func(*state)) (err error) {
	p.locked(func() {
		s, f := p.roster.slots[feedID], p.Catalog.Feed(feedID)
		if s == nil || f == nil {
			return
		}
		if s.turn != nil {
			s.turn.amendments = append(s.turn.amendments, change)
		}
		tx := p.local.Begin()
		state := loadState(tx, f)
		change(state)
		tx.Save(statePrefix+feedID, state)
		err = p.local.Commit(tx)
		p.plan(s, f, state)
	})
	return err
}
