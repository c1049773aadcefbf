package relay

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/event"
)

// sequenceHeader holds the sequence that we published a message for. A reader
// can make the server put junk into the stream, copies of our events included,
// but cannot make this header true.
const sequenceHeader = "Feedwire-Sequence"

// items writes to the public stream.
type items struct {
	js     jetstream.JetStream
	stream jetstream.Stream
	last   uint64 // The stream's last sequence, as far as we know.
	ahead  int    // How many of the coming events the stream has already.
}

func openItems(ctx context.Context, b *bus.Bus, kept time.Duration) (*items, error) {
	stream, err := b.Items.Stream(ctx, bus.ItemsStream)
	switch {
	case errors.Is(err, jetstream.ErrStreamNotFound):
		stream, err = b.Items.CreateStream(ctx, jetstream.StreamConfig{
			Name:               bus.ItemsStream,
			Description:        "New, updated and deleted items, as CloudEvents",
			Subjects:           []string{bus.ItemsSubjects},
			MaxAge:             kept,
			Duplicates:         time.Minute,
			Replicas:           b.Replicas,
			AllowAtomicPublish: true,
		})
	case err == nil && stream.CachedInfo().Config.MaxAge != kept:
		config := stream.CachedInfo().Config
		config.MaxAge = kept
		stream, err = b.Items.UpdateStream(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("open stream %s: %w", bus.ItemsStream, err)
	}
	return &items{js: b.Items, stream: stream}, nil
}

// catchUp counts the events that reached the stream after last without our
// knowing: those of an earlier relay, or ours whose answer was lost.
func (s *items) catchUp(ctx context.Context) error {
	info, err := s.stream.Info(ctx)
	if err != nil {
		return err
	}
	for ; s.last < info.State.LastSeq; s.last++ {
		msg, err := s.stream.GetMsg(ctx, s.last+1)
		switch {
		case errors.Is(err, jetstream.ErrMsgNotFound): // It has aged out.
			s.ahead++
		case err != nil:
			return err
		case msg.Header.Get(sequenceHeader) == strconv.FormatUint(msg.Sequence, 10):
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
		for i, msg := range group {
			msg.Header = nats.Header{"Content-Type": {event.ContentType}, sequenceHeader: {strconv.FormatUint(s.last+1+uint64(i), 10)}}
		}
		group[0].Header.Set(jetstream.ExpectedLastSeqHeader, strconv.FormatUint(s.last, 10))
		last, err := bus.PublishAll(ctx, s.js, group)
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
