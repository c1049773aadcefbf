// Package websub subscribes to the hubs that feeds name, and takes their pushes.
//
// A feed's subscriptions belong to one shard. Any process can take a hub's call,
// and asks that shard about it.
package websub

import (
	"context"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

const name = "websub"

// Start mounts the callbacks and returns the service's work, sharded by feed.
func Start(e *echo.Echo, env service.Env) lease.Role {
	// A push that was read whole is still stored while the process stops.
	c := &callbacks{Env: env, documents: env.Bus.DocumentQueue(context.Background())}
	e.GET(callbackRoute, c.verify, c.requireOurs)
	e.POST(callbackRoute, c.receive, c.requireOurs)

	return lease.Role{Name: name, Shards: env.Bus.Shards, Work: func(ctx context.Context, l *lease.Lease) error {
		shard, err := env.DB.OpenShard(ctx, env.Bus, store.Log{Name: name}, l.Shard)
		if err != nil {
			return err
		}
		defer shard.Close()
		return newSubscriber(env, l, shard).run(ctx)
	}}
}
