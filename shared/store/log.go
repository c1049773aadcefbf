package store

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
)

// Log is one service's record: a stream with a subject for each shard.
type Log struct {
	Name string

	// Followers names who reads the log's records. Nothing is purged until all
	// of them have passed it, including those that have yet to start.
	Followers []string
}

func (l Log) subject(shard int) string { return "log." + l.Name + "." + strconv.Itoa(shard) }

func (l Log) open(ctx context.Context, b *bus.Bus) (jetstream.Stream, error) {
	return b.Stream(ctx, jetstream.StreamConfig{
		Name:     "LOG_" + strings.ToUpper(l.Name),
		Subjects: []string{"log." + l.Name + ".*"},
		Discard:  jetstream.DiscardNew,
	})
}

// End returns the sequence of the log's last message.
func (l Log) End(ctx context.Context, b *bus.Bus) (uint64, error) {
	stream, err := l.open(ctx, b)
	if err != nil {
		return 0, err
	}
	return stream.CachedInfo().State.LastSeq, nil
}

// read delivers the stream's messages after a sequence, in order, until ctx ends.
func read(ctx context.Context, stream jetstream.Stream, after uint64, subjects ...string) (jetstream.MessagesContext, error) {
	consumer, err := stream.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{
		FilterSubjects:    subjects,
		DeliverPolicy:     jetstream.DeliverByStartSequencePolicy,
		OptStartSeq:       after + 1,
		InactiveThreshold: time.Minute,
	})
	if err != nil {
		return nil, err
	}
	messages, err := consumer.Messages(jetstream.PullMaxBytes(8 << 20))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, messages.Stop)
	return messages, nil
}

func next(messages jetstream.MessagesContext) (jetstream.Msg, *jetstream.MsgMetadata, error) {
	msg, err := messages.Next()
	if err != nil {
		return nil, nil, err
	}
	metadata, err := msg.Metadata()
	return msg, metadata, err
}

func ignoreMissing(msg *jetstream.RawStreamMsg, err error) (*jetstream.RawStreamMsg, error) {
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return &jetstream.RawStreamMsg{}, nil
	}
	return msg, err
}
