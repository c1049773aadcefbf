package bus

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// InBulk is how far to read ahead for speed.
const InBulk = 1024

// Reader delivers a stream's messages in order, with no gap. On a cluster it gets
// over a lost server within seconds, where the client's ordered consumer takes tens.
type Reader struct {
	ctx      context.Context
	js       jetstream.JetStream
	stream   string
	ahead    int
	subjects []string
	after    uint64

	pull *pull
}

// Read starts after a sequence, and ends with ctx. It holds up to ahead messages in memory.
func Read(ctx context.Context, js jetstream.JetStream, stream string, after uint64, ahead int, subjects ...string) (*Reader, error) {
	r := &Reader{ctx: ctx, js: js, stream: stream, ahead: ahead, subjects: subjects, after: after}
	return r, r.subscribe()
}

func (r *Reader) subscribe() error {
	config := jetstream.ConsumerConfig{
		FilterSubjects:    r.subjects,
		DeliverPolicy:     jetstream.DeliverByStartSequencePolicy,
		OptStartSeq:       r.after + 1,
		AckPolicy:         jetstream.AckNonePolicy,
		MemoryStorage:     true,
		Replicas:          1,
		InactiveThreshold: time.Minute,
	}
	consumer, err := Insist(r.ctx, r.js, func(ctx context.Context) (jetstream.Consumer, error) {
		return r.js.CreateConsumer(ctx, r.stream, config)
	})
	if err == nil {
		r.pull = &pull{ctx: r.ctx, consumer: consumer, ahead: r.ahead, maxBytes: 8 << 20}
	}
	return err
}

// Next waits for the next message.
func (r *Reader) Next() (jetstream.Msg, *jetstream.MsgMetadata, error) {
	for {
		if msg, metadata, err := r.pull.next(); err == nil {
			r.after = metadata.Sequence.Stream
			return msg, metadata, nil
		}
		// A message or the consumer was lost, so go on with another.
		r.pull.stop()
		if err := r.ctx.Err(); err != nil {
			return nil, nil, err
		}
		if err := r.subscribe(); err != nil {
			return nil, nil, err
		}
	}
}

// ReadUpTo visits a stream's messages from its first to a sequence.
func ReadUpTo(ctx context.Context, js jetstream.JetStream, name string, end uint64, visit func(msg jetstream.Msg, sequence uint64) error) error {
	stream, err := Lookup(ctx, js, name)
	if err != nil || stream.CachedInfo().State.Msgs == 0 {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reader, err := Read(ctx, js, name, 0, InBulk)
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
