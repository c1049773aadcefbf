package outbox

import (
	"fmt"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

// How many of an account's lanes may send at once.
const (
	streamLanes = 64
	socialLanes = 4
)

// dispatch starts as many of an account's lanes as may go now.
func (s Step) dispatch(a *account) (jobs []Job) {
	config := s.Catalog.Account(a.id)
	if a.pausedFor(config) != "" {
		return nil
	}
	if s.now.Before(a.NotBefore) {
		if len(a.lanes) > 0 {
			s.accountAlarms.Set(a, a.NotBefore)
		}
		return nil
	}
	room, spacedUntil := socialLanes, a.LastPost.Add(config.Spacing.D())
	if config.Spacing > 0 {
		room = 1
	} else if s.Stream(config.Type) {
		room = streamLanes
	}
	spaced := config.Spacing > 0 && s.now.Before(spacedUntil)
	for a.sending < room {
		l := a.nextLane(spaced)
		if l == nil {
			break
		}
		p := s.head(l, config)
		switch {
		case p == nil:
		case p.Action != Create || p.Unsettled != nil || !spaced:
			jobs = append(jobs, s.start(l, p, config))
		case !l.inPaced:
			l.inPaced, a.paced = true, append(a.paced, l)
		}
	}
	if spaced && len(a.paced) > 0 {
		s.accountAlarms.Set(a, spacedUntil)
	}
	return jobs
}

func (a *account) nextLane(spaced bool) (l *lane) {
	switch {
	case !spaced && len(a.paced) > 0:
		l, a.paced = a.paced[0], a.paced[1:]
		l.inPaced = false
	case len(a.ready) > 0:
		l, a.ready = a.ready[0], a.ready[1:]
		l.inReady = false
	}
	return l
}

const accountReplaced = "it was made for another type of account under this name"

func (p *post) wentElsewhere(config *catalog.Account) bool {
	return p.Network != "" && p.Network != config.Type
}

// head returns a lane's first post if nothing of its own holds it back.
func (s Step) head(l *lane, config *catalog.Account) *post {
	for len(l.posts) > 0 && l.sending == 0 {
		p := s.load(l.posts[0])
		if p == nil {
			s.tx.Fail(fmt.Errorf("post %d is queued but not stored", l.posts[0]))
			return nil
		}
		switch automation := s.Catalog.Automation(p.Automation); {
		// It was deleted during an attempt that a crash cut short.
		case p.Deleted && p.Action == Create && !s.removesDeleted(p):
			s.withdraw(p)
		case p.Unsettled != nil && p.wentElsewhere(config):
			s.giveUp(p, accountReplaced)
		case p.Receipt != nil && p.wentElsewhere(config), p.Stream != s.Stream(config.Type) && !p.Forced:
			s.settle(p, calls.Skipped, accountReplaced)
		case automation == nil && !p.Forced && p.Unsettled == nil:
			s.settle(p, calls.Skipped, "its automation was removed")
		case automation != nil && automation.Disabled && !p.Forced && p.Unsettled == nil:
			p.Held = true
			s.save(p)
		// A mended account is worth trying at once.
		case p.NextTry.After(s.now) && !config.Updated.After(p.LastTry) && !l.account.Resumed.After(p.LastTry):
			s.laneAlarms.Set(l, p.NextTry)
			return nil
		default:
			s.laneAlarms.Remove(l)
			return p
		}
	}
	return nil
}
