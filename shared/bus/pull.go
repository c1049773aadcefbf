package bus

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/agenda"
)

const (
	// A fetch notices within two heartbeats that its server has gone.
	fetchHeartbeat = 2 * time.Second
	// A fetch should end by being full. A replicated consumer holds each message until it has
	// a quorum, and the notice of any other end overtakes those that it holds.
	fetchLasts   = 24 * time.Hour
	refetchAfter = 100 * time.Millisecond
	// auditAfter is how long a consumer may be silent before it is asked what it has sent.
	auditAfter = 2*fetchHeartbeat + time.Second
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
	maxBytes int // Of a fetch. Only for a consumer with one replica, since it brings a notice.

	batch    jetstream.MessageBatch // Nil between fetches.
	endFetch func()

	received uint64
	sent     uint64 // By the last audit.
}

func (p *pull) next() (jetstream.Msg, *jetstream.MsgMetadata, error) {
	for {
		if err := p.fetch(); err != nil {
			return nil, nil, err
		}
		patience := auditAfter
		if p.sent > p.received {
			patience = quickAttempt
		}
		select {
		case msg, open := <-p.batch.Messages():
			if open {
				return p.count(msg)
			}
			failed := p.batch.Error() != nil
			if p.stop(); !failed || !agenda.Pause(p.ctx, refetchAfter) {
				continue
			}
		case <-time.After(patience):
		}
		if err := p.audit(); err != nil {
			return nil, nil, err
		}
	}
}

func (p *pull) fetch() (err error) {
	if err := p.ctx.Err(); err != nil || p.batch != nil {
		return err
	}
	// The caller's deadline is kept from the fetch, which refuses one that is near.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(p.ctx), fetchLasts)
	detach := context.AfterFunc(p.ctx, cancel)
	p.endFetch = func() {
		detach()
		cancel()
	}
	options := []jetstream.FetchOpt{jetstream.FetchContext(ctx), jetstream.FetchHeartbeat(fetchHeartbeat)}
	if p.maxBytes > 0 {
		options = append(options, jetstream.FetchMaxBytes(p.maxBytes))
	}
	p.batch, err = p.consumer.Fetch(p.ahead, options...)
	return err
}

// stop ends the fetch that is under way.
func (p *pull) stop() {
	if p.batch = nil; p.endFetch != nil {
		p.endFetch()
	}
}

func (p *pull) count(msg jetstream.Msg) (jetstream.Msg, *jetstream.MsgMetadata, error) {
	p.received++
	metadata, err := msg.Metadata()
	if err == nil && metadata.Sequence.Consumer != p.received {
		err = fmt.Errorf("%w: number %d came in place of %d", errAstray, metadata.Sequence.Consumer, p.received)
	}
	return msg, metadata, err
}

// audit fails if what had been sent by the last one has still not come.
func (p *pull) audit() error {
	if p.sent > p.received {
		return fmt.Errorf("%w: %d were sent and %d came", errAstray, p.sent, p.received)
	}
	ctx, cancel := context.WithTimeout(p.ctx, quickAttempt)
	defer cancel()
	info, err := p.consumer.Info(ctx)
	if err == nil {
		p.sent = info.Delivered.Consumer
	}
	return err
}
