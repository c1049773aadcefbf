package poller

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/codec"
)

const (
	// The waits for an answer double from the first to the last, two minutes in all. An answer
	// is not stored, so between them a probe finds out whether it was lost.
	firstWait, lastWait = 4 * time.Second, 64 * time.Second
	// maxAwaited is how many bytes of bodies may wait for the differ before fetching pauses.
	maxAwaited = 32 << 20
)

var errNoAnswer = errors.New("the differ did not answer in time")

// differLink sends documents to the differ and matches its answers to them.
type differLink struct {
	queue        *bus.DocumentQueue
	inbox        string
	subscription *nats.Subscription

	sent    atomic.Uint64
	awaited atomic.Int64
	answers sync.Map // Reply subject to chan []byte.
}

func linkToDiffer(ctx context.Context, b *bus.Bus) (link *differLink, err error) {
	link = &differLink{queue: b.DocumentQueue(ctx), inbox: b.Conn.NewInbox() + "."}
	link.subscription, err = b.Conn.Subscribe(link.inbox+"*", func(msg *nats.Msg) {
		if answer, awaited := link.answers.LoadAndDelete(msg.Subject); awaited {
			answer.(chan []byte) <- msg.Data
		}
	})
	return link, err
}

func (l *differLink) close() { _ = l.subscription.Unsubscribe() }

func (l *differLink) congested() bool { return l.awaited.Load() > maxAwaited }

// diff returns once the differ has committed or refused the document. Held is
// how many bytes the caller keeps in memory meanwhile.
func (l *differLink) diff(ctx context.Context, doc bus.Document, held int) (outcome bus.Outcome, err error) {
	l.awaited.Add(int64(held))
	defer l.awaited.Add(-int64(held))
	answer := make(chan []byte, 1)
	doc.Reply = l.inbox + strconv.FormatUint(l.sent.Add(1), 36)
	l.answers.Store(doc.Reply, answer)
	defer l.answers.Delete(doc.Reply)
	probe := bus.Document{Feed: doc.Feed, Reply: doc.Reply, Probe: true}
	for wait := firstWait; wait <= lastWait; wait, doc = 2*wait, probe {
		if err := l.queue.Put(doc); err != nil {
			// The queue may have stored it all the same.
			return outcome, fmt.Errorf("%w: %w", errNoAnswer, err)
		}
		select {
		case <-ctx.Done():
			return outcome, context.Cause(ctx)
		case <-time.After(wait):
		case data := <-answer:
			return readOutcome(data)
		}
	}
	return outcome, errNoAnswer
}

func readOutcome(data []byte) (outcome bus.Outcome, err error) {
	switch err = codec.Unmarshal(data, &outcome); {
	case outcome.Lost:
		err = errNoAnswer
	case outcome.Error != "":
		err = errors.New(outcome.Error)
	}
	return outcome, err
}
