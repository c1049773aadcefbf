package relay

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
)

// items writes to the public stream.
type items struct {
	bus   *bus.Bus
	last  uint64 // The stream's last sequence, as far as we know.
	ahead int    // How many of the coming events the stream has already.
}

// catchUp counts the events that reached the stream after last without our
// knowing: those of an earlier relay, or ours whose answer was lost.
func (s *items) catchUp(ctx context.Context) error {
	stream, err := bus.Lookup(ctx, s.bus.Items, bus.ItemsStream)
	if err != nil {
		return err
	}
	for ; s.last < stream.CachedInfo().State.LastSeq; s.last++ {
		msg, err := stream.GetMsg(ctx, s.last+1)
		switch {
		case errors.Is(err, jetstream.ErrMsgNotFound): // It has aged out.
			s.ahead++
		case err != nil:
			return err
		case bus.IsEvent(msg.Header, msg.Sequence):
			s.ahead++
		}
	}
	return nil
}

// publish appends the messages that the stream lacks. It never pipelines: each
// write names the sequence that it follows.
func (s *items) publish(ctx context.Context, messages []*nats.Msg, announce func([]byte)) error {
	for {
		skip := min(s.ahead, len(messages))
		if s.ahead, messages = s.ahead-skip, messages[skip:]; len(messages) == 0 {
			return nil
		}
		group := messages[:min(len(messages), bus.MaxBatch)]
		last, err := s.bus.AppendItems(ctx, s.last, group)
		if err != nil {
			before := s.last
			if s.catchUp(ctx) != nil || s.last == before {
				return fmt.Errorf("publish to %s: %w", bus.ItemsStream, err)
			}
			continue
		}
		for _, msg := range group {
			announce(msg.Data)
		}
		s.last, messages = last, messages[len(group):]
	}
}
