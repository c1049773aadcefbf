package poller

import (
	"context"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/codec"
)

func (p *poller) pushChanged(_ context.Context, status calls.PushStatus) (struct{}, error) {
	return p.heed(status.Feed, func(s *state) {
		s.Hub.set(status)
		s.Hub.Notices++
	})
}

func (p *poller) ping(_ context.Context, feedID string) (struct{}, error) {
	return p.heed(feedID, func(s *state) { s.History.Pinged = true })
}

// heed stores a notice before it is answered, since it will not be repeated after that.
func (p *poller) heed(feedID string, change func(*state)) (struct{}, error) {
	if err := p.amend(feedID, change); err != nil {
		return struct{}{}, err
	}
	return struct{}{}, p.local.Flush()
}

// pushed learns from what the differ made of a pushed document.
func (p *poller) pushed(msg *nats.Msg) {
	var outcome bus.Outcome
	err := codec.Unmarshal(msg.Data, &outcome)
	if err == nil {
		now := time.Now()
		err = p.amend(outcome.Feed, func(s *state) { s.takePush(outcome, now) })
	}
	if err != nil {
		slog.Error("cannot learn from a push", "feed", outcome.Feed, "error", err)
	}
}

func (s *state) takePush(outcome bus.Outcome, now time.Time) {
	empty := outcome.Listed+outcome.New+outcome.Updated+outcome.Deleted == 0
	if outcome.Error != "" || outcome.NeedWhole || outcome.Baseline || empty || s.History.LastSuccess == 0 {
		s.History.Pinged = true
	}
	s.Watch = s.Watch || outcome.Watch
	if outcome.New > 0 {
		s.History.Learn(now, findingOf(outcome))
		s.Hub.Distrusted = false
	}
}

// pushedUntil returns how long a feed's hub can be relied on, or zero.
func (p *poller) pushedUntil(s *state) time.Time {
	if s.Hub.State != calls.PushActive || s.Hub.Distrusted || p.oneRun {
		return time.Time{}
	}
	return time.Unix(s.Hub.Until, 0).UTC()
}

// judgeHub notes what a successful check says about the hub. Pinged says that the hub asked for the check.
func (c *check) judgeHub(pinged bool) {
	hub := &c.state.Hub
	switch {
	case c.outcome.New == 0 && (c.outcome.Updated == 0 || !c.feed.IsPage()):
	case pinged:
		hub.Distrusted = false
	case c.pushedUntil(c.state).After(c.answered):
		hub.Distrusted, hub.Missed, hub.Untold = true, true, true
		c.note("hub missed", "a poll found new items that the hub had not pushed, so normal polling resumes")
	}
	hub.advertise(hub.Advert.after(c.resp, c.read))
}
