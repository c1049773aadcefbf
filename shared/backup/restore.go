package backup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	// restoringKey marks a system whose restore has not ended.
	restoringKey = "restoring"
	// stepSize is how much is gathered for one write.
	stepSize = 4 << 20
)

// CheckWhole fails if a restore into this system was begun and not finished.
func CheckWhole(ctx context.Context, b *bus.Bus) error {
	_, err := b.Meta.Get(ctx, restoringKey)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return nil
	}
	if err == nil {
		err = errors.New("a restore into this system has not finished; if it was stopped, delete what it stored and restore again")
	}
	return err
}

// Restore fills a system that has never run from a verified backup. The number of
// shards may differ: places says, for each log, where a key belongs. Env's DB is
// used as scratch space, and should be thrown away.
func Restore(ctx context.Context, env service.Env, in io.Reader, places map[string]store.Placer) error {
	if logs, err := store.Ends(ctx, env.Bus); err != nil || len(logs) > 0 || env.Catalog.Revision() > 0 {
		return cmp.Or(err, errors.New("this NATS account already holds a feedwire's data; restore into an empty one"))
	}
	if _, err := env.Bus.Meta.Create(ctx, restoringKey, nil); err != nil {
		return err
	}
	items, err := env.Bus.OpenItems(ctx, 0)
	if err != nil {
		return err
	}
	r := &restorer{Env: env, entries: map[string][]byte{}, folded: map[string]*store.Local{}, lastEvent: items.CachedInfo().State.LastSeq}
	for name := range places {
		r.folded[name] = env.DB.Local(name, 0)
	}
	if _, err := read(in, func(p part) error { return r.add(ctx, p) }); err != nil {
		return err
	}
	if err := r.flush(ctx); err != nil {
		return err
	}
	for name, place := range places {
		if err := r.spread(ctx, name, place); err != nil {
			return err
		}
	}
	return env.Bus.Meta.Delete(ctx, restoringKey)
}

type restorer struct {
	service.Env
	folded map[string]*store.Local // What each log's commits add up to.

	entries   map[string][]byte
	events    []*nats.Msg
	gathered  int
	lastEvent uint64
}

func (r *restorer) add(ctx context.Context, p part) error {
	switch folded := r.folded[p.Name]; {
	case p.Kind == catalogEntry:
		r.entries[p.Name] = p.Data
	case p.Kind == publicEvent:
		r.events = append(r.events, &nats.Msg{Subject: p.Name, Data: p.Data})
	case p.Kind == logCommit && folded != nil:
		tx := folded.Begin()
		tx.Import(p.Data)
		if err := folded.Commit(tx); err != nil {
			return err
		}
	default:
		return fmt.Errorf("the backup holds %s: %w", p.Name, bus.ErrNewerFormat)
	}
	if r.gathered += len(p.Data); r.gathered < stepSize && len(r.events) < bus.MaxBatch {
		return nil
	}
	return r.flush(ctx)
}

func (r *restorer) flush(ctx context.Context) (err error) {
	if len(r.events) > 0 {
		r.lastEvent, err = r.Bus.AppendItems(ctx, r.lastEvent, r.events)
	}
	err = errors.Join(err, r.Catalog.Import(ctx, r.entries))
	for _, folded := range r.folded {
		err = errors.Join(err, folded.Flush())
	}
	r.entries, r.events, r.gathered = map[string][]byte{}, nil, 0
	return err
}

// target is a shard that is being filled.
type target struct {
	shard   *store.Shard
	pending *store.Tx
	size    int
}

func (t *target) commit() error {
	err := t.shard.Commit(t.pending)
	t.pending, t.size = t.shard.Begin(), 0
	return err
}

// spread commits a log's live keys to the shards that now own them.
func (r *restorer) spread(ctx context.Context, name string, place store.Placer) error {
	targets, all := map[int]*target{}, r.folded[name].Begin()
	all.Scan("", "", func(key string, value []byte) bool {
		i := place(r.Bus, all, key)
		if i == store.Nowhere {
			return true
		}
		if targets[i] == nil {
			shard, err := r.DB.OpenShard(ctx, r.Bus, store.Log{Name: name}, i)
			if all.Fail(err); err != nil {
				return false
			}
			targets[i] = &target{shard: shard, pending: shard.Begin()}
		}
		t := targets[i]
		t.pending.Put(key, bytes.Clone(value))
		if t.size += len(key) + len(value); t.size > stepSize {
			all.Fail(cmp.Or(ctx.Err(), t.commit()))
		}
		return all.Err() == nil
	})
	for _, t := range targets {
		all.Fail(t.commit())
		t.shard.Close()
	}
	return all.Err()
}
