package bus

import (
	"context"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/synadia-io/orbit.go/jetstreamext"
)

// MaxBatch is the most messages that NATS takes as one atomic batch.
const MaxBatch = 1000

// PublishAll stores up to MaxBatch messages in one stream, all or none, with one
// sync. It returns the sequence of the last.
func (b *Bus) PublishAll(ctx context.Context, js jetstream.JetStream, messages []*nats.Msg) (uint64, error) {
	if err := b.Room(); err != nil {
		return 0, err
	}
	if len(messages) == 1 {
		ack, err := js.PublishMsg(ctx, messages[0])
		if err != nil {
			return 0, err
		}
		return ack.Sequence, nil
	}
	ack, err := jetstreamext.PublishMsgBatch(ctx, js, messages)
	if err != nil {
		return 0, err
	}
	return ack.Sequence, nil
}
