// Package composer builds and serves output feeds.
//
// One process keeps the index and builds the outputs. Any process serves them,
// from copies that it checks with that one.
package composer

import (
	"context"
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/services/composer/edition"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/progress"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

const name = "composer"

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
