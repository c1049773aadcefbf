package relay

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/service/servicetest"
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
	env, differ := servicetest.Open(t, store.DifferLog(1))

	for run := range uint64(3) {
		tx, body := differ.Begin(), fmt.Sprint(run)
		tx.Emit(codec.Marshal(bus.Changes{Feed: event.Feed{ID: "blog"}, Events: []bus.Change{{Kind: event.New, JSON: []byte(body)}}}))
		must(t, differ.Commit(tx))

		var copied []string
		ctx, stop := context.WithCancel(t.Context())
		_ = Role(env, func(eventJSON []byte) {
			copied = append(copied, string(eventJSON))
			stop()
		}).Work(ctx, &lease.Lease{})
		stop()

		var saved checkpoint
		entry, err := env.Bus.Meta.Get(t.Context(), checkpointKey)
		must(t, err)
		must(t, codec.Unmarshal(entry.Value(), &saved))
		if !slices.Equal(copied, []string{body}) || saved.Items != run+1 {
			t.Fatalf("run %d copied %q and left %+v", run, copied, saved)
		}
	}
}
