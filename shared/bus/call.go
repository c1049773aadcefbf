package bus

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/shared/codec"
)

// Call is a question that one shard of a service answers.
type Call[Request, Answer any] struct {
	Service, Name string
}

// ErrUnavailable says that no process is running the shard that was asked.
var ErrUnavailable = errors.New("is not running")

// RefusalError is a service's own answer that it cannot do what was asked.
type RefusalError struct {
	Reason   string
	NotFound bool
}

func (e *RefusalError) Error() string { return e.Reason }

type reply[Answer any] struct {
	Answer  Answer
	Refusal *RefusalError `cbor:",omitempty"`
	Stopped bool          `cbor:",omitempty"`
}

// A shard that is restarting or moving is back within this time.
const (
	unavailablePatience = 3 * time.Second
	unavailablePause    = 100 * time.Millisecond
)

func (c Call[Request, Answer]) subject(shard int) string {
	return "call." + c.Service + "." + strconv.Itoa(shard) + "." + c.Name
}

// Ask puts the question to one shard.
func (c Call[Request, Answer]) Ask(ctx context.Context, b *Bus, shard int, request Request) (Answer, error) {
	var r reply[Answer]
	data := s2.Encode(nil, codec.Marshal(request))
	msg, err := b.Conn.RequestWithContext(ctx, c.subject(shard), data)
	for start := time.Now(); errors.Is(err, nats.ErrNoResponders) && time.Since(start) < unavailablePatience; {
		time.Sleep(unavailablePause)
		msg, err = b.Conn.RequestWithContext(ctx, c.subject(shard), data)
	}
	if err == nil {
		err = unpack(msg.Data, &r)
	}
	switch {
	case errors.Is(err, nats.ErrNoResponders) || r.Stopped:
		return r.Answer, fmt.Errorf("the %s service %w", c.Service, ErrUnavailable)
	case err != nil:
		return r.Answer, fmt.Errorf("ask the %s service: %w", c.Service, err)
	case r.Refusal != nil:
		return r.Answer, r.Refusal
	}
	return r.Answer, nil
}

// AskAll puts the question to every shard.
func (c Call[Request, Answer]) AskAll(ctx context.Context, b *Bus, request Request) ([]Answer, error) {
	answers := make([]Answer, b.Shards)
	group, ctx := errgroup.WithContext(ctx)
	for shard := range b.Shards {
		group.Go(func() (err error) {
			answers[shard], err = c.Ask(ctx, b, shard, request)
			return err
		})
	}
	return answers, group.Wait()
}

// Desk is where one shard answers its calls.
type Desk struct {
	ctx    context.Context
	cancel context.CancelFunc
	bus    *Bus
	shard  int

	subscriptions []*nats.Subscription
	err           error

	mu       sync.Mutex
	handlers sync.WaitGroup
}

// Desk returns a desk that is open until ctx ends or Close is called.
func (b *Bus) Desk(ctx context.Context, shard int) *Desk {
	ctx, cancel := context.WithCancel(ctx)
	return &Desk{ctx: ctx, cancel: cancel, bus: b, shard: shard}
}

// Handle answers the call at a desk, each time in a goroutine of its own.
func (c Call[Request, Answer]) Handle(d *Desk, handle func(context.Context, Request) (Answer, error)) {
	answer := func(data []byte) (r reply[Answer]) {
		var request Request
		err := unpack(data, &request)
		if err == nil {
			r.Answer, err = handle(d.ctx, request)
		}
		if err != nil && !errors.As(err, &r.Refusal) {
			r.Refusal, r.Stopped = &RefusalError{Reason: err.Error()}, d.ctx.Err() != nil
		}
		return r
	}
	subscription, err := d.bus.Conn.Subscribe(c.subject(d.shard), func(msg *nats.Msg) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.ctx.Err() != nil {
			respond(msg, reply[Answer]{Stopped: true})
			return
		}
		d.handlers.Go(func() { respond(msg, answer(msg.Data)) })
	})
	d.subscriptions, d.err = append(d.subscriptions, subscription), errors.Join(d.err, err)
}

// Open returns once the server routes the desk's calls to it.
func (d *Desk) Open() error {
	return errors.Join(d.err, d.bus.Conn.Flush())
}

// Close stops taking calls and waits for those under way.
func (d *Desk) Close() {
	for _, subscription := range d.subscriptions {
		_ = subscription.Unsubscribe() // It fails only if the connection is gone.
	}
	d.mu.Lock()
	d.cancel()
	d.mu.Unlock()
	d.handlers.Wait()
}

func respond[Answer any](msg *nats.Msg, r reply[Answer]) {
	if errors.Is(msg.Respond(s2.Encode(nil, codec.Marshal(r))), nats.ErrMaxPayload) {
		respond(msg, reply[Answer]{Refusal: &RefusalError{Reason: "the answer is too large; ask for a smaller limit"}})
	}
}

func unpack(data []byte, v any) error {
	plain, err := s2.Decode(nil, data)
	if err != nil {
		return err
	}
	return codec.Unmarshal(plain, v)
}
