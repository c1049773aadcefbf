// Package composer builds and serves output feeds.
//
// One process keeps the index and builds the outputs. Any process serves them,
// from copies that it checks with that one.
package composer

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/services/composer/edition"
	"github.com/feedwire/feedwire/services/composer/index"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/progress"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	name      = "composer"
	tidyEvery = time.Hour
)

// Start mounts the outputs and returns the work of building them.
func Start(e *echo.Echo, env service.Env) lease.Role {
	s := &server{Env: env}
	e.Match([]string{http.MethodGet, http.MethodHead}, edition.Path(":file"), s.serve)

	return lease.Role{Name: name, Shards: 1, Work: func(ctx context.Context, l *lease.Lease) error {
		shard, err := env.DB.OpenShard(ctx, env.Bus, store.Log{Name: name}, l.Shard)
		if err != nil {
			return err
		}
		defer shard.Close()
		group, ctx := errgroup.WithContext(ctx)
		c := &composer{Env: env, lease: l, shard: shard, running: ctx}
		desk := env.Bus.Desk(ctx, l.Shard)
		defer desk.Close()
		c.answer(desk)
		if err := desk.Open(); err != nil {
			return err
		}
		s.builder.Store(c)
		defer s.builder.Store(nil)
		l.Ready()
		group.Go(func() error { return shard.Watch(ctx) })
		group.Go(func() error { return c.follow(ctx) })
		group.Go(func() error { return c.tidy(ctx) })
		return group.Wait()
	}}
}

// composer keeps the index and builds the outputs.
type composer struct {
	service.Env
	lease   *lease.Lease
	shard   *store.Shard
	running context.Context // For work that outlives the request which set it off.

	outputs  slots[output]
	indexing sync.RWMutex // Guards the index, since a transaction is not isolated from others.

	taken progress.Mark // How far the differ's log has been taken in.
}

// tidy forgets what no output needs any more.
func (c *composer) tidy(ctx context.Context) error {
	for {
		if err := c.forgetUnused(time.Now()); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(tidyEvery):
		}
	}
}

func (c *composer) forgetUnused(now time.Time) error {
	c.indexing.Lock()
	defer c.indexing.Unlock()
	tx := c.shard.Begin()
	for _, id := range index.Feeds(tx) {
		f := c.Catalog.Feed(id)
		index.Review(tx, id, f != nil && len(c.Catalog.OutputsOf(f)) > 0, now)
	}
	tx.Scan(stampPrefix, "", func(key string, _ []byte) bool {
		if c.Catalog.Output(key[len(stampPrefix):]) == nil {
			tx.Delete(key)
		}
		return true
	})
	return c.shard.Commit(tx)
}
