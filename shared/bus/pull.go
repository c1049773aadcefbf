package bus

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/agenda"
)

const (
	// A fetch notices within two heartbeats that its server has gone.
	fetchHeartbeat = 2 * time.Second
	fetchLasts     = 2*fetchHeartbeat + time.Second
	fetchBytes     = 8 << 20
	refetchAfter   = 100 * time.Millisecond
)

var errAstray = errors.New("a message went astray")

// pull receives a new consumer's messages, and fails if it misses one. A connection
// that breaks loses those under way, and no later one need come to show the gap.
//
// It makes one fetch after another. The client's own iterator overflows its buffer
// when it is read slowly, and now and then stalls for two heartbeats when it is read fast.
type pull struct {
	ctx      context.Context
	consumer jetstream.Consumer
	ahead    int

	batch            jetstream.MessageBatch // Nil between fetches.
	received, before uint64                 // In all, and before this batch.
}

func (p *pull) next() (jetstream.Msg, *jetstream.MsgMetadata, error) {
	for {
		if err := p.fetch(); err != nil {
			return nil, nil, err
		}
		select {
		case <-p.ctx.Done():
			return nil, nil, p.ctx.Err()
		case msg, open := <-p.batch.Messages():
			if open {
				return p.count(msg)
			}
		}
		if err := p.endBatch(); err != nil {
			return nil, nil, err
		}
	}
}

func (p *pull) fetch() (err error) {
	if err = p.ctx.Err(); err == nil && p.batch == nil {
		p.before = p.received
		p.batch, err = p.consumer.Fetch(p.ahead, jetstream.FetchMaxBytes(fetchBytes), jetstream.FetchMaxWait(fetchLasts), jetstream.FetchHeartbeat(fetchHeartbeat))
	}
	return err
}

func (p *pull) count(msg jetstream.Msg) (jetstream.Msg, *jetstream.MsgMetadata, error) {
	p.received++
	metadata, err := msg.Metadata()
	if err == nil && metadata.Sequence.Consumer != p.received {
		err = errAstray
	}
	return msg, metadata, err
}

// endBatch asks the consumer what it has sent, if the fetch failed or brought nothing.
func (p *pull) endBatch() error {
	failed := p.batch.Error() != nil
	if p.batch = nil; failed {
		agenda.Pause(p.ctx, refetchAfter)
	} else if p.received > p.before {
		return nil
	}
	ctx, cancel := context.WithTimeout(p.ctx, quickAttempt)
	defer cancel()
	info, err := p.consumer.Info(ctx)
	if err == nil && info.Delivered.Consumer != p.received {
		err = errAstray
	}
	return err
}
