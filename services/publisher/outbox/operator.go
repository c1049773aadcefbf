package outbox

import (
	"fmt"
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/store"
)

// List returns the matching posts, newest first. It reads only the store, so it may run beside a step.
func List(tx *store.Tx, q calls.PostQuery) ([]calls.Post, error) {
	s, states := Step{tx: tx}, calls.PostStates
	if q.State != "" {
		states = []calls.PostState{q.State}
	}
	is := func(want, have string) bool { return want == "" || want == have }
	var posts []calls.Post
	for _, state := range states {
		limit := len(posts) + q.Limit
		s.scanState(state, calls.PostNumber(q.After), func(number uint64, place placement) bool {
			if is(q.Account, place.Account) && is(q.Automation, place.Automation) && is(q.Feed, place.Feed) {
				if p := s.load(number); p != nil && p.State == state && is(q.Item, p.Item) {
					posts = append(posts, p.public())
				}
			}
			return len(posts) < limit
		})
	}
	slices.SortFunc(posts, calls.NewestFirst)
	return posts[:min(len(posts), q.Limit)], tx.Err()
}

func (p *post) public() calls.Post {
	shown := calls.Post{
		ID: p.id(), State: p.State, Reason: p.Reason, Action: string(p.Action), Event: string(p.Kind),
		Account: p.Account, Automation: p.Automation, Feed: p.Feed, Item: p.Item, Title: p.Title,
		Attempts: p.Attempts, Created: p.Created, Updated: p.Updated, NextTry: p.NextTry,
	}
	if p.Receipt != nil {
		shown.Link = p.Receipt.URL
	}
	return shown
}

// operate applies an operator's action to a post that is in one of some states.
func (s Step) operate(id string, states []calls.PostState, act func(*post)) (calls.Post, error) {
	p := s.load(calls.PostNumber(id))
	switch {
	case p == nil || p.id() != id:
		return calls.Post{}, &bus.RefusalError{Reason: fmt.Sprintf("post %q does not exist", id), NotFound: true}
	case !slices.Contains(states, p.State):
		return calls.Post{}, &bus.RefusalError{Reason: fmt.Sprintf("post %s is %s", id, p.State)}
	case s.isSending(p):
		return calls.Post{}, &bus.RefusalError{Reason: fmt.Sprintf("post %s is being sent", id)}
	}
	act(p)
	return p.public(), nil
}

// openStates are those of the posts that an operator can retry or discard.
var openStates = []calls.PostState{calls.Waiting, calls.Failed, calls.Unsure, calls.Skipped}

// Retry sends a post as soon as its account can. An unsure one is sent again, and so may appear twice.
func (s Step) Retry(id string) (calls.Post, error) {
	return s.operate(id, openStates, func(p *post) {
		if p.State == calls.Unsure {
			p.Unsettled = nil
		}
		s.queue(p, p.Action)
		p.Forced, p.Held = true, false
		s.save(p)
		s.note(p, string(calls.Waiting), "retried by the operator")
	})
}

// Discard gives a post's pending action up.
func (s Step) Discard(id string) (calls.Post, error) {
	return s.operate(id, openStates, func(p *post) {
		switch {
		case p.Receipt == nil:
			s.settle(p, calls.Cancelled, "discarded by the operator")
		case p.Deleted:
			s.settle(p, calls.Trashed, "the operator discarded its removal; the post stays on the network")
		default:
			p.State, p.Reason, p.NextTry = calls.Posted, "", time.Time{}
			s.save(p)
			s.note(p, string(calls.Cancelled), "the operator discarded its edit")
		}
	})
}

// Resume lifts an account's pause, and tries its waiting posts at once.
func (s Step) Resume(accountID string) {
	a := s.accountOf(accountID)
	a.Paused, a.Resumed = "", s.now
	s.saveStanding(a)
	for _, l := range a.lanes {
		s.touch(l)
	}
}

// Status says how an account's posts are going.
func (s Step) Status(accountID string) calls.AccountStatus {
	a := s.accountOf(accountID)
	status := calls.AccountStatus{
		Waiting: a.counts[calls.Waiting], Failed: a.counts[calls.Failed], Unsure: a.counts[calls.Unsure],
		LastPost: a.LastPost, LastFailed: a.LastFailed,
	}
	if config := s.Catalog.Account(accountID); config != nil && a.PausedAt.Equal(config.Updated) {
		status.Paused = a.Paused
	}
	if a.NotBefore.After(s.now) {
		status.NotBefore = a.NotBefore
	}
	return status
}

// Waiting counts a feed's posts that are not yet sent.
func (o *Outbox) Waiting(feedID string) int { return o.waiting[feedID] }
