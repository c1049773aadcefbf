package bus

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// PullHeartbeat has a consumer notice within seconds that its server has gone.
const PullHeartbeat = jetstream.PullHeartbeat(2 * time.Second)

// A cluster may place a new consumer on a server that has gone, and then never
// answers. The client's own ordered consumer waits 10 seconds each time.
const (
	placementTimeout  = 1500 * time.Millisecond
	placementAttempts = 20
)

// Reader delivers a stream's messages in order, with no gap.
type Reader struct {
	ctx      context.Context
	stream   jetstream.Stream
	subjects []string
	after    uint64

	messages  jetstream.MessagesContext
	stop      func()
	delivered uint64 // By the current consumer.
}

// Read starts after a sequence, and ends with ctx.
func Read(ctx context.Context, stream jetstream.Stream, after uint64, subjects ...string) (*Reader, error) {
	r := &Reader{ctx: ctx, stream: stream, subjects: subjects, after: after}
	return r, r.subscribe()
}

func (r *Reader) subscribe() error {
	consumer, err := r.createConsumer()
	if err != nil {
		return err
	}
	if r.messages, err = consumer.Messages(jetstream.PullMaxMessagesWithBytesLimit(1024, 8<<20), PullHeartbeat); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(r.ctx)
	context.AfterFunc(ctx, r.messages.Stop)
	r.stop, r.delivered = stop, 0
	return nil
}

func (r *Reader) createConsumer() (consumer jetstream.Consumer, err error) {
	config := jetstream.ConsumerConfig{
		FilterSubjects:    r.subjects,
		DeliverPolicy:     jetstream.DeliverByStartSequencePolicy,
		OptStartSeq:       r.after + 1,
		AckPolicy:         jetstream.AckNonePolicy,
		MemoryStorage:     true,
		Replicas:          1,
		InactiveThreshold: time.Minute,
	}
	if r.stream.CachedInfo().Config.Replicas <= 1 {
		return r.stream.CreateConsumer(r.ctx, config)
	}
	for range placementAttempts {
		attempt, cancel := context.WithTimeout(r.ctx, placementTimeout)
		consumer, err = r.stream.CreateConsumer(attempt, config)
		if cancel(); !errors.Is(err, context.DeadlineExceeded) || r.ctx.Err() != nil {
			break
		}
	}
	return consumer, err
}

// Next waits for the next message.
func (r *Reader) Next() (jetstream.Msg, *jetstream.MsgMetadata, error) {
	for {
		if msg, err := r.messages.Next(); err == nil {
			if metadata, err := msg.Metadata(); err == nil && metadata.Sequence.Consumer == r.delivered+1 {
				r.delivered, r.after = metadata.Sequence.Consumer, metadata.Sequence.Stream
				return msg, metadata, nil
			}
		}
		// A message or the consumer was lost, so go on with another.
		r.stop()
		if err := r.ctx.Err(); err != nil {
			return nil, nil, err
		}
		if err := r.subscribe(); err != nil {
			return nil, nil, err
		}
	}
}

// ReadUpTo visits a stream's messages from its first to a sequence.
func ReadUpTo(ctx context.Context, stream jetstream.Stream, end uint64, visit func(msg jetstream.Msg, sequence uint64) error) error {
	if info, err := stream.Info(ctx); err != nil || info.State.Msgs == 0 {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reader, err := Read(ctx, stream, 0)
	if err != nil {
		return err
	}
	for {
		msg, metadata, err := reader.Next()
		if err != nil || metadata.Sequence.Stream > end {
			return err
		}
		if err := visit(msg, metadata.Sequence.Stream); err != nil || metadata.Sequence.Stream == end {
			return err
		}
	}
}
