// Package poller decides when to fetch each feed, fetches it, and hands what
// changed to the differ.
package poller

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/services/poller/hosts"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/journal"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

// Role is the poller's work, sharded by host.
func Role(env service.Env) lease.Role { return role(env, false) }

// OneRunRole is Role for a process that ticks once and exits. Whatever the mode,
// it checks what is due at that tick and nothing else, and it relies on no hub.
func OneRunRole(env service.Env) lease.Role { return role(env, true) }

func role(env service.Env, oneRun bool) lease.Role {
	return lease.Role{Name: "poller", Shards: env.Bus.Shards, Work: func(ctx context.Context, l *lease.Lease) error {
		p := &poller{
			Env: env, shard: l.Shard, oneRun: oneRun, local: env.DB.Local("poller", l.Shard),
			wake: agenda.NewBell(), untoldAdded: agenda.NewBell(),
			roster: newRoster(time.Now()), hosts: hosts.NewQueue[*slot](shardLimits{env.Catalog.Settings(), env.Bus.Shards}), stale: map[string]struct{}{},
		}
		if err := p.restore(); err != nil {
			return err
		}
		err := p.run(ctx, l)
		return errors.Join(err, p.saveActivity(), p.local.Flush())
	}}
}

type poller struct {
	service.Env
	shard  int
	oneRun bool
	local  *store.Local
	differ *differLink
	wake   agenda.Bell

	listening atomic.Bool // The catalog has told us of every entry that it had.

	untold      sync.Map // The ids of feeds whose hubState is Untold.
	untoldAdded agenda.Bell

	mu       sync.Mutex
	roster   *roster
	hosts    *hosts.Queue[*slot]
	running  int
	memory   memoryGuard
	activity activity
	stale    map[string]struct{} // The feeds whose next check a change to the catalog may have moved.
}

func (p *poller) run(ctx context.Context, l *lease.Lease) (err error) {
	group, ctx := errgroup.WithContext(ctx)
	if p.differ, err = linkToDiffer(ctx, p.Bus); err != nil {
		return err
	}
	defer p.differ.close()
	defer p.Catalog.Listen(p.catalogChanged)()
	p.listening.Store(true)
	p.locked(p.planAll)

	pushes, err := p.Bus.Conn.Subscribe(calls.PushOutcomeSubject(p.shard), p.pushed)
	if err != nil {
		return err
	}
	defer func() { _ = pushes.Unsubscribe() }()
	desk := p.Bus.Desk(ctx, p.shard)
	defer desk.Close()
	calls.Sync.Handle(desk, p.sync)
	calls.FeedStatuses.Handle(desk, p.statuses)
	calls.FailingFeeds.Handle(desk, p.failing)
	calls.CheckOverview.Handle(desk, p.overview)
	calls.PushChanged.Handle(desk, p.pushChanged)
	calls.Ping.Handle(desk, p.ping)
	calls.PollerJournal.Handle(desk, func(_ context.Context, q journal.Query) ([]journal.Entry, error) {
		return journal.List(p.local.Begin(), q)
	})
	if err := desk.Open(); err != nil {
		return err
	}
	l.Ready()
	group.Go(func() error { return p.local.Run(ctx) })
	group.Go(func() error { return p.dispatch(ctx) })
	group.Go(func() error { return p.tidy(ctx) })
	if !p.oneRun {
		group.Go(func() error { return p.advertise(ctx) })
	}
	return group.Wait()
}

func (p *poller) mode() catalog.Mode {
	if p.oneRun {
		return catalog.OnRequest
	}
	return p.Catalog.Settings().ScheduleOf(nil).Mode
}

// locked changes what mu guards, and has the dispatcher look at it again.
func (p *poller) locked(change func()) {
	p.mu.Lock()
	change()
	p.mu.Unlock()
	p.wake.Ring()
}
