package outbox

import (
	"fmt"
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

// How many of an account's lanes may send at once.
const (
	streamLanes = 64
	socialLanes = 4
)

const accountPrefix = "account/"

// account is the queues of one account.
type account struct {
	id string
	standing

	lanes   map[string]*lane // By feed.
	ready   []*lane          // Those whose first post may be able to go.
	paced   []*lane          // Those whose first post waits only for the spacing.
	sending int
	counts  map[calls.PostState]int
}

// standing is what is stored of an account.
type standing struct {
	Paused     string    `cbor:",omitempty"`
	PausedAt   time.Time `cbor:",omitzero"` // The version of the account that was refused.
	Resumed    time.Time `cbor:",omitzero"`
	NotBefore  time.Time `cbor:",omitzero"`
	LastPost   time.Time `cbor:",omitzero"`
	LastFailed time.Time `cbor:",omitzero"`
}

// lane is one feed's waiting posts for one account, oldest first. It sends one at a time.
type lane struct {
	account *account
	feed    string
	posts   numbers
	sending uint64 // The post under way, or zero.

	inReady, inPaced bool
}

// numbers is a sorted set of posts.
type numbers []uint64

func (n *numbers) add(number uint64) {
	i, _ := slices.BinarySearch(*n, number)
	*n = slices.Insert(*n, i, number)
}

func (n *numbers) remove(number uint64) {
	switch i, found := slices.BinarySearch(*n, number); {
	case found && i == 0:
		*n = (*n)[1:]
	case found:
		*n = slices.Delete(*n, i, i+1)
	}
}

func (s Step) accountOf(id string) *account {
	a := s.accounts[id]
	if a == nil {
		a = &account{id: id, lanes: map[string]*lane{}, counts: map[calls.PostState]int{}}
		s.tx.Load(accountPrefix+id, &a.standing)
		s.accounts[id] = a
	}
	return a
}

func (s Step) saveStanding(a *account) { s.tx.Save(accountPrefix+a.id, a.standing) }

// pausedFor returns why an account takes no posts. Saving it again lifts a pause.
func (a *account) pausedFor(config *catalog.Account) string {
	switch {
	case config == nil:
		return "the account was removed"
	case config.Disabled:
		return "the account is disabled"
	case a.PausedAt.Equal(config.Updated):
		return a.Paused
	}
	return ""
}

func (s Step) laneOf(r route) *lane {
	a := s.accountOf(r.Account)
	l := a.lanes[r.Feed]
	if l == nil {
		l = &lane{account: a, feed: r.Feed}
		a.lanes[r.Feed] = l
	}
	return l
}

func (s Step) isSending(p *post) bool {
	return p.State == calls.Waiting && !p.Held && s.laneOf(p.route).sending == p.number
}

// enter and leave keep the queues and counts equal to the stored index.
func (s Step) enter(number uint64, state calls.PostState, place placement) {
	s.accountOf(place.Account).counts[state]++
	if state != calls.Waiting {
		return
	}
	s.waiting[place.Feed]++
	if place.Held {
		h := s.holdOf(place.route)
		h.posts.add(number)
		s.arrange(h)
		return
	}
	l := s.laneOf(place.route)
	l.posts.add(number)
	s.touch(l)
}

func (s Step) leave(number uint64, state calls.PostState, place placement) {
	s.accountOf(place.Account).counts[state]--
	if state != calls.Waiting {
		return
	}
	if s.waiting[place.Feed]--; s.waiting[place.Feed] == 0 {
		delete(s.waiting, place.Feed)
	}
	if place.Held {
		h := s.holdOf(place.route)
		h.posts.remove(number)
		s.arrange(h)
		return
	}
	l := s.laneOf(place.route)
	l.posts.remove(number)
	s.touch(l)
}

// touch has the next Advance look at a lane.
func (s Step) touch(l *lane) {
	a := l.account
	if len(l.posts) == 0 && l.sending == 0 {
		s.laneAlarms.Remove(l)
		if a.lanes[l.feed] == l {
			delete(a.lanes, l.feed)
		}
	} else if !l.inReady && l.sending == 0 {
		l.inReady, a.ready = true, append(a.ready, l)
	}
	s.active[a] = struct{}{}
}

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
