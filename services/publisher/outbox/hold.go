package outbox

import (
	"fmt"
	"math"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
)

const (
	holdPrefix       = "hold/"
	defaultSocialCap = 20
	// walkSuffix follows a route's import mark, which is kept for just as long.
	walkSuffix = "/walk"
)

// hold is the posts of one route that max_per_check or a disabled automation keeps out of their lane.
type hold struct {
	route
	posts    numbers
	released time.Time // When it last let posts go.
}

func (s Step) holdOf(r route) *hold {
	h := s.holds[r.Feed][r]
	if h == nil {
		h = &hold{route: r}
		s.tx.Load(holdPrefix+r.key(), &h.released)
		if s.holds[r.Feed] == nil {
			s.holds[r.Feed] = map[route]*hold{}
		}
		s.holds[r.Feed][r] = h
	}
	return h
}

// allowance returns how many of a route's posts one check may release.
func (s Step) allowance(r route) int {
	automation, account := s.Catalog.Automation(r.Automation), s.Catalog.Account(r.Account)
	switch {
	case automation == nil || account == nil:
		return math.MaxInt // Their lane deals with them.
	case automation.Disabled:
		return 0
	}
	return capOf(automation, s.Stream(account.Type))
}

func capOf(automation *catalog.Automation, stream bool) int {
	switch limit := automation.MaxPerCheck; {
	case limit == nil && !stream:
		return defaultSocialCap
	case limit == nil || *limit == 0:
		return math.MaxInt
	default:
		return *limit
	}
}

// arrange sets when a hold next lets posts go if no check comes first, or drops an empty one.
func (s Step) arrange(h *hold) {
	switch allowance := s.allowance(h.route); {
	case len(h.posts) == 0:
		s.holdAlarms.Remove(h)
		s.tx.Delete(holdPrefix + h.key())
		if delete(s.holds[h.Feed], h.route); len(s.holds[h.Feed]) == 0 {
			delete(s.holds, h.Feed)
		}
	case allowance == 0:
		s.holdAlarms.Remove(h)
	case allowance == math.MaxInt:
		s.holdAlarms.Set(h, s.now)
	default:
		s.holdAlarms.Set(h, h.released.Add(s.Catalog.Settings().ScheduleOf(s.Catalog.Feed(h.Feed)).Min.D()))
	}
}

// release moves one check's worth of a hold's posts into their lane, and returns how many.
func (s Step) release(h *hold, at time.Time) int {
	s.markReleased(h, at)
	count := min(s.allowance(h.route), len(h.posts))
	for range count {
		if p := s.load(h.posts[0]); p != nil {
			p.Held, p.Reason = false, ""
			s.save(p)
		}
	}
	s.arrange(h)
	return count
}

func (s Step) markReleased(h *hold, at time.Time) {
	if s.allowance(h.route) > 0 {
		h.released = at
		s.tx.Save(holdPrefix+h.key(), at)
	}
}

// Checked releases the next posts of a feed, after a check that had no events.
func (s Step) Checked(feedID string, at time.Time) {
	for _, h := range s.holds[feedID] {
		if at.After(h.released) {
			s.release(h, at)
		}
	}
}

// Holding reports whether any post waits for a check.
func (o *Outbox) Holding() bool { return len(o.holds) > 0 }

// admission lets one check's posts into their lane, up to the cap.
type admission struct {
	destination
	at   time.Time
	room int

	importPending bool // The route's import had not been made before this check.
}

// admit begins a check, which first releases what earlier checks left.
func (s Step) admit(to destination, at time.Time) *admission {
	in := &admission{destination: to, at: at, room: s.allowance(to.route)}
	if h := s.holds[to.Feed][to.route]; h != nil {
		in.room -= s.release(h, at)
	}
	return in
}

// admitPart is admit, except that the many records of one walk of a site share one max_per_check.
func (s Step) admitPart(to destination, changes *bus.Changes) (in *admission, done func()) {
	if f := s.Catalog.Feed(to.Feed); f == nil || !f.IsSite() {
		return s.admit(to, changes.Checked), func() {}
	}
	type walk struct {
		After int64 // The check before it, which tells it from others.
		Room  int
	}
	var last walk
	key, after := importedPrefix+to.key()+walkSuffix, changes.PreviousCheck.UnixMicro()
	if s.tx.Load(key, &last) && last.After == after {
		in = &admission{destination: to, at: changes.Checked, room: min(last.Room, s.allowance(to.route))}
	} else {
		in = s.admit(to, changes.Checked)
	}
	return in, func() { s.tx.Save(key, walk{after, in.room}) }
}

// enqueue saves a new post, and says why if it cannot go at once.
func (s Step) enqueue(in *admission, p *post) {
	a, config := s.accountOf(in.Account), s.Catalog.Account(in.Account)
	p.Held, p.Reason = in.room <= 0, a.pausedFor(config)
	switch in.room--; {
	case p.Held:
		p.Reason = fmt.Sprintf("max_per_check is %d; it goes with a later check", capOf(in.automation, in.stream))
		if h := s.holdOf(in.route); len(h.posts) == 0 {
			s.markReleased(h, in.at)
		}
	case p.Reason != "":
	case s.now.Before(a.NotBefore):
		p.Reason = "the account is rate-limited"
	case config.Spacing > 0 && (len(a.lanes) > 0 || s.now.Sub(a.LastPost) < config.Spacing.D()):
		p.Reason = "the account posts once in " + config.Spacing.String()
	}
	s.save(p)
	if p.Reason != "" {
		s.note(p, string(p.State), p.Reason)
	}
}
