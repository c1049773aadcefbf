package publisher

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/feedwire/feedwire/services/publisher/outbox"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	// maxSteps is how many steps may share one commit.
	maxSteps = 512
	// stopGrace is how long a stop waits for sends under way, so that few are left unsure.
	stopGrace = 5 * time.Second
)

var errStopped = errors.New("the publisher has stopped")

// step is a piece of work on the outbox. All run in one goroutine, in order.
type step struct {
	work func(outbox.Step, *store.Tx)
	done chan struct{}
}

// submit hands work to the loop, and returns a channel that is closed once that is committed.
func (p *publisher) submit(work func(outbox.Step, *store.Tx)) <-chan struct{} {
	s := &step{work: work, done: make(chan struct{})}
	select {
	case p.steps <- s:
	case <-p.stopped:
	}
	return s.done
}

// do runs work in the loop, and returns once it is committed.
func (p *publisher) do(work func(outbox.Step, *store.Tx)) error {
	select {
	case <-p.submit(work):
		return nil
	case <-p.stopped:
		return errStopped
	}
}

// loop commits all waiting steps together, and only then starts the sends that they allow.
func (p *publisher) loop(ctx context.Context) error {
	sendCtx, cancelSends := context.WithCancel(context.WithoutCancel(ctx))
	var sends sync.WaitGroup
	defer sends.Wait()
	defer close(p.stopped)
	defer cancelSends()
	defer p.listenForChecks(false)

	timer := time.NewTimer(0)
	defer timer.Stop()
	for stop := ctx.Done(); stop != nil || p.outbox.Sending() > 0; {
		var steps []*step
		select {
		case <-stop:
			stop = nil
			defer time.AfterFunc(stopGrace, cancelSends).Stop()
		case s := <-p.steps:
			steps = append(steps, s)
		case <-p.changed:
			steps = append(steps, &step{work: func(s outbox.Step, _ *store.Tx) { s.Reconsider() }, done: make(chan struct{})})
		case <-timer.C:
		}
		for len(p.steps) > 0 && len(steps) < maxSteps {
			steps = append(steps, <-p.steps)
		}

		tx := p.shard.Begin()
		now := p.outbox.At(tx, time.Now())
		for _, s := range steps {
			s.work(now, tx)
		}
		var jobs []outbox.Job
		if stop != nil {
			jobs = now.Advance()
		}
		if err := p.shard.Commit(tx); err != nil {
			return err
		}
		p.listenForChecks(p.outbox.Holding())
		for _, s := range steps {
			close(s.done)
		}
		for _, job := range jobs {
			sends.Go(func() { p.send(sendCtx, job) })
		}
		p.waiters = slices.DeleteFunc(p.waiters, p.satisfy)
		if stop != nil {
			timer.Reset(agenda.Wait(p.outbox.NextWake(), time.Now()))
		}
	}
	return nil
}

// waiter is a CatchUp call that has not been answered.
type waiter struct {
	calls.CatchUpRequest
	done chan struct{}
}

func (p *publisher) satisfy(w *waiter) bool {
	next := p.outbox.NextWake()
	quiet := w.SendUntil.IsZero() || p.outbox.Sending() == 0 && (next.IsZero() || next.After(w.SendUntil))
	if p.taken < w.LogEnd || !quiet {
		return false
	}
	close(w.done)
	return true
}

// listenForChecks subscribes to the notices of checks only while posts wait for one.
func (p *publisher) listenForChecks(wanted bool) {
	if !wanted && p.notices != nil {
		_ = p.notices.Unsubscribe()
		p.notices = nil
	}
	if !wanted || p.notices != nil {
		return
	}
	// Without the notices, posts still go after schedule.min.
	p.notices, _ = p.Bus.Conn.Subscribe(bus.CheckedSubject("*"), func(msg *nats.Msg) {
		var at time.Time
		if codec.Unmarshal(msg.Data, &at) != nil {
			return
		}
		feedID := msg.Subject[len(bus.CheckedSubject("")):]
		p.submit(func(s outbox.Step, _ *store.Tx) { s.Checked(feedID, at) })
	})
}
