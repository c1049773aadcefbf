package bus

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// pullHeartbeat has a consumer notice within twice this time that its server has gone.
	pullHeartbeat = 2 * time.Second
	// auditAfter is how long a consumer may be silent before it is asked what it has sent.
	auditAfter = 2*pullHeartbeat + time.Second
)

var errAstray = errors.New("a message went astray")

// pull receives a new consumer's messages, and fails if it misses one. A connection
// that breaks loses those under way, and no later one need come to show the gap.
type pull struct {
	ctx      context.Context
	stop     context.CancelFunc
	consumer jetstream.Consumer
	messages jetstream.MessagesContext
	received uint64
}

func startPull(ctx context.Context, consumer jetstream.Consumer, ahead jetstream.PullMessagesOpt) (*pull, error) {
	messages, err := consumer.Messages(ahead, jetstream.PullHeartbeat(pullHeartbeat))
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	context.AfterFunc(ctx, messages.Stop)
	return &pull{ctx: ctx, stop: stop, consumer: consumer, messages: messages}, nil
}

func (p *pull) next() (jetstream.Msg, *jetstream.MsgMetadata, error) {
	msg, err := p.messages.Next(jetstream.NextMaxWait(auditAfter))
	for isSilence(err) {
		msg, err = p.audit()
	}
	if err != nil {
		return nil, nil, err
	}
	p.received++
	metadata, err := msg.Metadata()
	if err == nil && metadata.Sequence.Consumer != p.received {
		err = errAstray
	}
	return msg, metadata, err
}

// audit waits again, and only briefly if the consumer has sent what we lack.
func (p *pull) audit() (jetstream.Msg, error) {
	ctx, cancel := context.WithTimeout(p.ctx, quickAttempt)
	defer cancel()
	info, err := p.consumer.Info(ctx)
	if err != nil {
		return nil, err
	}
	if info.Delivered.Consumer == p.received {
		return p.messages.Next(jetstream.NextMaxWait(auditAfter))
	}
	msg, err := p.messages.Next(jetstream.NextMaxWait(quickAttempt))
	if isSilence(err) {
		err = errAstray
	}
	return msg, err
}

func isSilence(err error) bool {
	return errors.Is(err, nats.ErrTimeout) || errors.Is(err, jetstream.ErrNoHeartbeat)
}
