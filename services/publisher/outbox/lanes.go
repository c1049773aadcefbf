package outbox

import (
	"slices"

	"github.com/feedwire/feedwire/shared/calls"
)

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
