// Package differ parses documents and commits what they change to its log.
package differ

import (
	"context"
	"log/slog"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	// workBudget bounds the bytes of the documents under way, and so their memory.
	workBudget = 32 << 20
	// A document weighs at least this much, which bounds their number too.
	documentWeight = 32 << 10
)

// Role is the differ's work, sharded by feed.
func Role(env service.Env) lease.Role {
	return lease.Role{Name: "differ", Shards: env.Bus.Shards, Work: func(ctx context.Context, l *lease.Lease) error {
		shard, err := env.DB.OpenShard(ctx, env.Bus, store.DifferLog(env.Bus.Shards), l.Shard)
		if err != nil {
			return err
		}
		defer shard.Close()
		d := &differ{Env: env, shard: shard, expiryMoved: agenda.NewBell()}
		return d.run(ctx, l)
	}}
}

type differ struct {
	service.Env
	shard       *store.Shard
	turns       turns
	expiryMoved agenda.Bell
}

func (d *differ) run(ctx context.Context, l *lease.Lease) error {
	group, ctx := errgroup.WithContext(ctx)
	parcels, err := d.Bus.Parcels(ctx, l.Shard)
	if err != nil {
		return err
	}
	// What expired while we were down is committed before anyone is told that we are up.
	if _, err := d.expireDue(); err != nil {
		return err
	}
	desk := d.Bus.Desk(ctx, l.Shard)
	defer desk.Close()
	calls.KnownPages.Handle(desk, d.knownPages)
	if err := desk.Open(); err != nil {
		return err
	}
	l.Ready()
	group.Go(func() error { return d.shard.Watch(ctx) })
	group.Go(func() error { return d.expireOnTime(ctx) })
	group.Go(func() error { return d.forgetRemovedFeeds(ctx) })
	group.Go(func() error { return d.consume(ctx, parcels, group) })
	return group.Wait()
}

func (d *differ) consume(ctx context.Context, parcels *bus.Parcels, group *errgroup.Group) error {
	budget := semaphore.NewWeighted(workBudget)
	for {
		if err := d.shard.AwaitFollowers(ctx); err != nil {
			return err
		}
		parcel, err := parcels.Next()
		if err != nil {
			return err
		}
		if parcel.Err != nil {
			slog.Error("set aside documents that cannot be read", "error", parcel.Err)
		}
		// A huge parcel leaves room for ordinary ones beside it.
		weight := int64(min(parcel.Size+documentWeight*len(parcel.Documents), workBudget*3/4))
		if err := budget.Acquire(ctx, weight); err != nil {
			return err
		}
		var documents errgroup.Group
		for i := range parcel.Documents {
			doc := &parcel.Documents[i]
			turn := d.turns.take(doc.Feed)
			documents.Go(func() error { return turn.run(func() error { return d.handle(ctx, doc) }) })
		}
		group.Go(func() error {
			defer budget.Release(weight)
			if err := documents.Wait(); err != nil {
				return err
			}
			parcel.Done()
			return nil
		})
	}
}

// handle fails only if the shard does. A bad document is an outcome like any other.
func (d *differ) handle(ctx context.Context, doc *bus.Document) error {
	if err := d.Catalog.WaitFor(ctx, doc.Revision); err != nil {
		return err
	}
	outcome, tx := d.diff(doc)
	if tx != nil {
		if err := d.shard.Commit(tx); err != nil {
			return err
		}
	}
	if outcome.expires {
		d.expiryMoved.Ring()
	}
	if doc.Reply != "" {
		// If this is lost, the poller keeps its old validators and fetches the document again.
		_ = d.Bus.Conn.Publish(doc.Reply, codec.Marshal(outcome.Outcome))
	}
	return nil
}
