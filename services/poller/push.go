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
	return struct{}{}, p.amend(status.Feed, func(s *state) {
		s.Hub.set(status)
		s.Hub.Notices++
	})
}

func (p *poller) ping(_ context.Context, feedID string) (struct{}, error) {
	return struct{}{}, p.amend(feedID, func(s *state) { s.Pinged = true })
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

func (s *state) takePush(outcome bus.Outcome, _ time.Time) {
	empty := outcome.Listed+outcome.New+outcome.Updated+outcome.Deleted == 0
	if outcome.Error != "" || outcome.NeedWhole || outcome.Baseline || empty || s.LastSuccess.IsZero() {
		s.Pinged = true
	}
	s.Watch = s.Watch || outcome.Watch
	if outcome.New > 0 {
		s.Hub.Distrusted = false
	}
}
