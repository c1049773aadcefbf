package bus

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// PullHeartbeat has a consumer notice within seconds that its server has gone.
const PullHeartbeat = jetstream.PullHeartbeat(3 * time.Second)

// Reader delivers a stream's messages in order.
type Reader struct{ messages jetstream.MessagesContext }

// Read starts after a sequence, and ends with ctx.
func Read(ctx context.Context, stream jetstream.Stream, after uint64, subjects ...string) (Reader, error) {
	consumer, err := stream.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{
		FilterSubjects:    subjects,
		DeliverPolicy:     jetstream.DeliverByStartSequencePolicy,
		OptStartSeq:       after + 1,
		InactiveThreshold: time.Minute,
	})
	if err != nil {
		return Reader{}, err
	}
	messages, err := consumer.Messages(jetstream.PullMaxMessagesWithBytesLimit(1024, 8<<20), PullHeartbeat)
	if err != nil {
		return Reader{}, err
	}
	context.AfterFunc(ctx, messages.Stop)
	return Reader{messages}, nil
}

// Next waits for the next message.
func (r Reader) Next() (jetstream.Msg, *jetstream.MsgMetadata, error) {
	msg, err := r.messages.Next()
	if err != nil {
		return nil, nil, err
	}
	metadata, err := msg.Metadata()
	return msg, metadata, err
}

// ReadUpTo visits a stream's messages from its first to a sequence.
func ReadUpTo(ctx context.Context, stream jetstream.Stream, end uint64, visit func(msg jetstream.Msg, sequence uint64) error) error {
	if info, err := stream.Info(ctx); err != nil || info.State.Msgs == 0 {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reader, err := Read(ctx, stream, 0)
	for err == nil {
		msg, metadata, err := reader.Next()
		if err != nil || metadata.Sequence.Stream > end {
			return err
		}
		if err := visit(msg, metadata.Sequence.Stream); err != nil || metadata.Sequence.Stream == end {
			return err
		}
	}
	return err
}
