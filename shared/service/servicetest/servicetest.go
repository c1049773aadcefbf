// Package servicetest gives a service's tests what a process would.
package servicetest

import (
	"testing"

	"github.com/feedwire/feedwire/shared/bus/bustest"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/secret"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

// Open returns an empty system on real NATS and Badger, and a log's only shard in it.
// They are closed when the test ends.
func Open(t testing.TB, log store.Log) (service.Env, *store.Shard) {
	t.Helper()
	env := service.Env{Bus: bustest.New(t, 1), Key: secret.NewKey("key")}
	var err error
	if env.Catalog, err = catalog.Open(t.Context(), env.Bus, env.Key, catalog.Rules{}); err != nil {
		t.Fatal(err)
	}
	if env.DB, err = store.Open(t.TempDir()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := env.DB.Close(); err != nil {
			t.Error(err)
		}
	})
	shard, err := env.DB.OpenShard(t.Context(), env.Bus, log, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(shard.Close)
	return env, shard
}
