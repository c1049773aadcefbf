// Package publisher turns the differ's events into posts, and delivers them.
package publisher

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/services/publisher/accounts"
	"github.com/feedwire/feedwire/services/publisher/outbox"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/journal"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	cursorKey = "cursor"
	sweptKey  = "swept"

	trimEvery  = 10 * time.Minute
	sweepEvery = 24 * time.Hour
)

// Role is the publisher's work, sharded by account.
func Role(env service.Env) lease.Role {
	return lease.Role{Name: "publisher", Shards: env.Bus.Shards, Work: func(ctx context.Context, l *lease.Lease) error {
		shard, err := env.DB.OpenShard(ctx, env.Bus, store.Log{Name: "publisher"}, l.Shard)
		if err != nil {
			return err
		}
		defer shard.Close()
		p := &publisher{Env: env, lease: l, shard: shard, steps: make(chan *step, maxSteps), stopped: make(chan struct{}), changed: agenda.NewBell()}
		p.clients = newClients(p)
		defer p.clients.close()
		return p.run(ctx)
	}}
}

type publisher struct {
	service.Env
	lease   *lease.Lease
	shard   *store.Shard
	clients *clients

	steps   chan *step
	stopped chan struct{} // Closed when the loop takes no more steps.
	changed agenda.Bell   // The catalog has changed.

	// Only the loop and its steps touch the rest.
	outbox  *outbox.Outbox
	taken   uint64 // How far the differ's log has been taken in.
	waiters []*waiter
	notices *nats.Subscription
}

func (p *publisher) mine(accountID string) bool { return p.Bus.ShardOf(accountID) == p.lease.Shard }

func isStream(accountType string) bool {
	n, _ := accounts.Find(accountType)
	return n.Stream
}

func (p *publisher) run(ctx context.Context) (err error) {
	defer p.Catalog.Listen(func(old, current catalog.Entry) {
		ref := cmp.Or(old, current).Ref()
		if ref.Kind == catalog.KindAccounts && current == nil {
			p.clients.forget(ref.ID)
		}
		if ref.Kind != catalog.KindFeeds {
			p.changed.Ring()
		}
	})()
	var cursor store.Cursor
	tx := p.shard.Begin()
	tx.Load(cursorKey, &cursor)
	p.taken = cursor.Done
	if p.outbox, err = outbox.Load(outbox.Config{Catalog: p.Catalog, Shard: p.lease.Shard, Mine: p.mine, Stream: isStream}, tx, time.Now()); err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	desk := p.Bus.Desk(ctx, p.lease.Shard)
	defer desk.Close()
	group.Go(func() error { return p.loop(ctx) })
	group.Go(func() error { return p.shard.Watch(ctx) })
	group.Go(func() error { return p.follow(ctx, cursor) })
	group.Go(func() error { return p.tidy(ctx) })
	group.Go(func() error {
		p.answer(desk)
		err := desk.Open()
		if err == nil {
			p.lease.Ready()
		}
		return err
	})
	return group.Wait()
}

// follow takes in the differ's log. The cursor is committed with the posts that it led to.
func (p *publisher) follow(ctx context.Context, from store.Cursor) error {
	log := store.DifferLog(p.Bus.Shards)
	return log.Follow(ctx, p.Bus, from, func(batch store.Batch) error {
		records := make([]bus.Changes, len(batch.Records))
		for i, record := range batch.Records {
			if err := errors.Join(codec.Unmarshal(record, &records[i]), p.Catalog.WaitFor(ctx, records[i].Revision)); err != nil {
				return err
			}
		}
		err := p.do(func(s outbox.Step, tx *store.Tx) {
			for i := range records {
				s.Take(&records[i])
			}
			if p.taken = batch.Cursor.Done; batch.Save || len(records) > 0 {
				tx.Save(cursorKey, batch.Cursor)
			}
		})
		if err == nil && batch.Save {
			err = log.Passed(ctx, p.Bus, store.PublisherFollower(p.lease.Shard), batch.Cursor)
		}
		return err
	})
}

// tidy keeps the journal and the outbox within their bounds.
func (p *publisher) tidy(ctx context.Context) error {
	return agenda.Repeat(ctx, trimEvery, func() error {
		var swept time.Time
		tx := p.shard.Begin()
		journal.Trim(tx, time.Now())
		if tx.Load(sweptKey, &swept); time.Since(swept) > sweepEvery {
			for from, more := "", true; more; more = from != "" {
				if err := p.do(func(s outbox.Step, _ *store.Tx) { from = s.Sweep(from) }); err != nil {
					return err
				}
			}
			tx.Save(sweptKey, time.Now())
		}
		return p.shard.Commit(tx)
	})
}
