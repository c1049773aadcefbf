// Package poller decides when to fetch each feed, fetches it, and hands what
// changed to the differ.
package poller

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/journal"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

const trimEvery = 10 * time.Minute

// Role is the poller's work, sharded by host.
func Role(env service.Env) lease.Role {
	return lease.Role{Name: "poller", Shards: env.Bus.Shards, Work: func(ctx context.Context, l *lease.Lease) error {
		p := &poller{Env: env, shard: l.Shard, local: env.DB.Local("poller", l.Shard), wake: make(chan struct{}, 1), untoldAdded: make(chan struct{}, 1)}
		p.queue = newQueue(func(host string) (int, time.Duration) { return env.Catalog.Settings().LimitsOf(host) })
		err := p.run(ctx, l)
		return errors.Join(err, p.local.Flush())
	}}
}

type poller struct {
	service.Env
	shard  int
	local  *store.Local
	differ *differLink
	wake   chan struct{}

	untold      sync.Map // The ids of feeds whose hubState is Untold.
	untoldAdded chan struct{}

	mu     sync.Mutex
	queue  *queue
	replan bool // A change to the catalog may have moved any feed's next check.
}

func (p *poller) run(ctx context.Context, l *lease.Lease) (err error) {
	group, ctx := errgroup.WithContext(ctx)
	if p.differ, err = linkToDiffer(ctx, p.Bus); err != nil {
		return err
	}
	defer p.differ.close()
	defer p.Catalog.Listen(p.catalogChanged)()

	desk := p.Bus.Desk(ctx, p.shard)
	defer desk.Close()
	calls.Sync.Handle(desk, p.sync)
	calls.FeedStatuses.Handle(desk, p.statuses)
	calls.PollerJournal.Handle(desk, func(_ context.Context, q journal.Query) ([]journal.Entry, error) {
		return journal.List(p.local.Begin(), q)
	})
	calls.PushChanged.Handle(desk, p.pushChanged)
	calls.Ping.Handle(desk, p.ping)
	pushes, err := p.Bus.Conn.Subscribe(calls.PushOutcomeSubject(p.shard), p.pushed)
	if err != nil {
		return err
	}
	defer func() { _ = pushes.Unsubscribe() }()
	if err := desk.Open(); err != nil {
		return err
	}
	l.Ready()
	group.Go(func() error { return p.local.Run(ctx) })
	group.Go(func() error { return p.dispatch(ctx) })
	group.Go(func() error { return p.tidy(ctx) })
	group.Go(func() error { return p.advertise(ctx) })
	return group.Wait()
}

func (p *poller) catalogChanged(old, current catalog.Entry) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.poke()
	if f, isFeed := current.(*catalog.Feed); isFeed {
		if host := fetch.Host(f.URL); p.Bus.ShardOf(host) == p.shard {
			p.plan(p.queue.add(f.ID, host), f)
		}
	} else if f, isFeed := old.(*catalog.Feed); isFeed {
		p.queue.remove(f.ID)
	} else {
		p.replan = true
	}
}

// plan sets a feed's due time from its stored state. The caller holds mu.
func (p *poller) plan(s *slot, f *catalog.Feed) {
	state := loadState(p.local.Begin(), f)
	schedule := p.Catalog.Settings().ScheduleOf(f)
	p.queue.setDue(s, nextCheck(f, schedule, state, p.Catalog.NeedsOf(f)))
	if state.Pinged && state.Error == "" && schedule.Mode == catalog.OnRequest && !f.Paused && s.phase == idle {
		p.queue.request(s)
	}
	if state.Hub.Untold {
		p.untold.Store(f.ID, nil)
		select {
		case p.untoldAdded <- struct{}{}:
		default:
		}
	}
}

// amend changes a feed's state from outside a check. A check under way repeats the change on its own copy.
func (p *poller) amend(feedID string, change func(*state)) (err error) {
	p.locked(func() {
		s, f := p.queue.slots[feedID], p.Catalog.Feed(feedID)
		if s == nil || f == nil {
			return
		}
		if s.phase == checking {
			s.amendments = append(s.amendments, change)
		}
		tx := p.local.Begin()
		state := loadState(tx, f)
		change(state)
		tx.Save(statePrefix+feedID, state)
		err = p.local.Commit(tx)
		p.plan(s, f)
	})
	return err
}

// refresh catches up with changes to settings and automations. The caller holds mu.
func (p *poller) refresh() {
	if !p.replan {
		return
	}
	p.replan = false
	for id, s := range p.queue.slots {
		if f := p.Catalog.Feed(id); f != nil {
			p.plan(s, f)
		}
	}
}

func (p *poller) poke() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// tidy keeps the journal within its bound, and drops the state of removed feeds.
func (p *poller) tidy(ctx context.Context) error {
	for {
		tx := p.local.Begin()
		journal.Trim(tx, time.Now())
		tx.Scan(statePrefix, "", func(key string, _ []byte) bool {
			if id := key[len(statePrefix):]; p.Catalog.Feed(id) == nil {
				deleteState(tx, id)
			}
			return ctx.Err() == nil
		})
		if err := p.local.Commit(tx); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(trimEvery):
		}
	}
}
