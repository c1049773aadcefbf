package relay

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/bus/bustest"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/secret"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Otherwise each run from cron would read all that the runs before it copied, and the log could never be purged.
func TestAShortRunLeavesItsCheckpoint(t *testing.T) {
	b := bustest.New(t, 1)
	entries, err := catalog.Open(t.Context(), b, secret.NewKey("key"), catalog.Rules{})
	must(t, err)
	db, err := store.Open(t.TempDir())
	must(t, err)
	defer func() { must(t, db.Close()) }()
	differ, err := db.OpenShard(t.Context(), b, store.DifferLog(1), 0)
	must(t, err)
	defer differ.Close()

	for run := range uint64(3) {
		tx, body := differ.Begin(), fmt.Sprint(run)
		tx.Emit(codec.Marshal(bus.Changes{Feed: event.Feed{ID: "blog"}, Events: []bus.Change{{Kind: event.New, JSON: []byte(body)}}}))
		must(t, differ.Commit(tx))

		var copied []string
		ctx, stop := context.WithCancel(t.Context())
		_ = Role(service.Env{Bus: b, Catalog: entries}, func(eventJSON []byte) {
			copied = append(copied, string(eventJSON))
			stop()
		}).Work(ctx, &lease.Lease{})
		stop()

		var saved checkpoint
		entry, err := b.Meta.Get(t.Context(), checkpointKey)
		must(t, err)
		must(t, codec.Unmarshal(entry.Value(), &saved))
		if !slices.Equal(copied, []string{body}) || saved.Items != run+1 {
			t.Fatalf("run %d copied %q and left %+v", run, copied, saved)
		}
	}
}
