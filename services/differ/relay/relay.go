// Package relay copies the events in the differ's log to the public ITEMS
// stream, each exactly once and in order.
package relay

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/progress"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	checkpointKey = "relay"
	saveEvery     = time.Second
	saveTimeout   = 5 * time.Second
)

// Role is the relay's work. It tells announce of each event that it copies.
func Role(env service.Env, announce func(eventJSON []byte)) lease.Role {
	return lease.Role{Name: "relay", Shards: 1, Work: func(ctx context.Context, l *lease.Lease) (err error) {
		defer func() {
			// No lease shows that this connection's server is cut off from the rest.
			if bus.MayPass(err) {
				env.Bus.ReconnectItems()
			}
		}()
		r := &relay{Env: env, log: store.DifferLog(env.Bus.Shards), announce: announce}
		if err := r.open(ctx); err != nil {
			return err
		}
		group, ctx := errgroup.WithContext(ctx)
		desk := env.Bus.Desk(ctx, l.Shard)
		defer desk.Close()
		calls.RelayCatchUp.Handle(desk, func(ctx context.Context, end uint64) (struct{}, error) { return struct{}{}, r.copied.Await(ctx, end) })
		if err := desk.Open(); err != nil {
			return err
		}
		l.Ready()
		from := r.checkpoint.Cursor
		group.Go(func() error {
			return r.log.Follow(ctx, env.Bus, from, func(batch store.Batch) error { return r.copy(ctx, batch) })
		})
		group.Go(func() error { return r.keepHouse(ctx) })
		return errors.Join(group.Wait(), r.save(ctx))
	}}
}

// checkpoint pairs a place in the log with the place in the stream that it was
// copied up to. It may be old: the stream itself says how many events followed.
type checkpoint struct {
	Cursor store.Cursor
	Items  uint64
	Stream time.Time `cbor:",omitzero"` // When the stream was created.
}

// outlivedItsStream reports whether the stream was deleted and made again. Being
// shorter proves that only on one server: a leader that is cut off answers from old state for a while.
func (c checkpoint) outlivedItsStream(info *jetstream.StreamInfo) bool {
	return info.State.LastSeq < c.Items && (info.Config.Replicas <= 1 || !info.Created.Equal(c.Stream))
}

type relay struct {
	service.Env
	log      store.Log
	items    *items
	announce func([]byte)
	kept     time.Duration // How long the stream keeps events.
	copied   progress.Mark // How far the log has been copied.

	mu         sync.Mutex
	checkpoint checkpoint
	unsaved    bool
	revision   uint64 // Of the stored checkpoint.
}

func (r *relay) open(ctx context.Context) error {
	entry, err := r.Bus.Meta.Get(ctx, checkpointKey)
	if err == nil {
		r.revision, err = entry.Revision(), codec.Unmarshal(entry.Value(), &r.checkpoint)
	}
	if err != nil && !errors.Is(err, jetstream.ErrKeyNotFound) {
		return err
	}
	r.kept = r.Catalog.Settings().ItemsKept()
	stream, err := r.Bus.OpenItems(ctx, r.kept)
	if err != nil {
		return err
	}
	// What the stream holds before our first checkpoint is not from this log.
	info := stream.CachedInfo()
	if r.revision == 0 || r.checkpoint.outlivedItsStream(info) {
		r.checkpoint.Items = info.State.LastSeq
	}
	r.checkpoint.Stream = info.Created
	r.items, r.unsaved = &items{bus: r.Bus, last: r.checkpoint.Items}, true
	r.copied.Reach(r.checkpoint.Cursor.Done)
	// Saving fences off an earlier relay's checkpoints.
	return errors.Join(r.save(ctx), r.items.catchUp(ctx))
}

func (r *relay) copy(ctx context.Context, batch store.Batch) error {
	var messages []*nats.Msg
	for _, record := range batch.Records {
		var changes struct {
			Feed   event.Feed
			Events []bus.Change
		}
		if err := codec.Unmarshal(record, &changes); err != nil {
			return err
		}
		for _, change := range changes.Events {
			messages = append(messages, &nats.Msg{Subject: bus.ItemSubject(changes.Feed.ID, change.Kind), Data: change.JSON})
		}
	}
	if err := r.items.publish(ctx, messages, r.announce); err != nil {
		return err
	}
	r.copied.Reach(batch.Cursor.Done)
	if r.items.ahead == 0 && (len(messages) > 0 || batch.Save) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.checkpoint.Cursor, r.checkpoint.Items, r.unsaved = batch.Cursor, r.items.last, true
	}
	return nil
}

// keepHouse saves the checkpoint, and follows changes to the retention setting.
func (r *relay) keepHouse(ctx context.Context) error {
	for agenda.Pause(ctx, saveEvery) {
		if err := r.save(ctx); err != nil {
			return err
		}
		if want := r.Catalog.Settings().ItemsKept(); want != r.kept {
			if _, err := r.Bus.OpenItems(ctx, want); err != nil {
				return err
			}
			r.kept = want
		}
	}
	return nil
}

// save outlasts a stop, since a run of feedwire once may end before the first tick.
func (r *relay) save(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	r.mu.Lock()
	at, unsaved := r.checkpoint, r.unsaved
	r.unsaved = false
	r.mu.Unlock()
	if !unsaved {
		return nil
	}
	if r.revision, err = r.Bus.Meta.Update(ctx, checkpointKey, codec.Marshal(at), r.revision); err != nil {
		return err
	}
	return r.log.Passed(ctx, r.Bus, store.RelayFollower, at.Cursor)
}
