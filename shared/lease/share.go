package lease

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
)

// A process holds its shards for as long as it renews one heartbeat key. It
// stops trusting them well before the others may take them.
const (
	renewEvery = 2 * time.Second
	validFor   = 9 * time.Second
	deadAfter  = 12 * time.Second
	// forgetAfter keeps the bucket small where each process has a new name, as in containers.
	forgetAfter = time.Hour

	bucketName = "LEASES"
	nodePrefix = "node."
)

// Shared returns a keeper that shares shards with other processes. A node that
// comes back under its old name resumes its shards without waiting.
func Shared(ctx context.Context, b *bus.Bus, node string, roles ...Role) (*Keeper, error) {
	bucket, err := b.Bucket(ctx, bucketName)
	if err != nil {
		return nil, err
	}
	k := Alone(roles...)
	k.claims = &claims{node: node, bus: b, bucket: bucket, entries: map[string]jetstream.KeyValueEntry{}}
	return k, nil
}

func (k *Keeper) renewedWithin(d time.Duration) bool {
	renewed := k.renewed.Load()
	return renewed != nil && time.Since(*renewed) < d
}

func (k *Keeper) share(ctx context.Context) error {
	watcher, err := k.claims.bucket.WatchAll(ctx)
	if err != nil {
		return err
	}
	defer k.leave(ctx)
	tick := time.NewTicker(renewEvery)
	defer tick.Stop()
	k.renew(ctx)
	for loaded := false; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick.C:
			k.renew(ctx)
			k.claims.forgetDead(ctx)
		case entry, open := <-watcher.Updates():
			if !open && ctx.Err() == nil {
				return errors.New("lost the connection to NATS")
			}
			loaded = loaded || entry == nil
			k.claims.note(entry)
		}
		if loaded && len(watcher.Updates()) == 0 && k.renewedWithin(validFor) {
			k.balance(ctx)
		}
	}
}

func (k *Keeper) renew(ctx context.Context) {
	names := make([]string, len(k.roles))
	for i, role := range k.roles {
		names[i] = role.Name
	}
	began := time.Now()
	attempt, cancel := context.WithTimeout(ctx, renewEvery)
	_, err := k.claims.bucket.PutString(attempt, nodePrefix+k.claims.node, strings.Join(names, " "))
	cancel()
	if len(k.leases) > 0 && !k.renewedWithin(validFor) {
		slog.Warn("our leases lapsed; stopping every shard until they are ours again")
		k.stopAll()
	}
	if err == nil {
		k.renewed.Store(&began)
		k.claims.failures = 0
	} else if k.claims.failures++; k.claims.failures%2 == 0 && ctx.Err() == nil {
		// Our server may be the one that is cut off from the rest.
		k.claims.bus.Reconnect()
	}
}

// balance takes the free shards that should be ours, and gives up those that should not.
func (k *Keeper) balance(ctx context.Context) {
	attempt, cancel := context.WithTimeout(ctx, renewEvery)
	defer cancel()
	complete := true
	for _, role := range k.roles {
		nodes := k.claims.running(role.Name)
		complete = complete && slices.Contains(nodes, k.claims.node)
		for shard := range role.Shards {
			id := shardID{role.Name, shard}
			wanted := len(nodes) > 0 && nodes[shard%len(nodes)] == k.claims.node
			if l := k.leases[id]; l != nil {
				k.keepOrRelease(attempt, id, l, wanted)
			} else if wanted {
				if revision, taken := k.claims.take(attempt, id); taken {
					k.start(ctx, role, shard, revision)
				}
			} else {
				k.claims.release(attempt, id)
			}
			complete = complete && (!wanted || k.leases[id] != nil)
		}
	}
	k.setComplete(complete)
}

func (k *Keeper) keepOrRelease(ctx context.Context, id shardID, l *Lease, wanted bool) {
	if claim := k.claims.entries[id.key()]; !wanted || claim != nil && claim.Revision() > l.revision {
		l.cancel()
	}
	select {
	case <-l.done:
		k.forget(id)
		k.claims.release(ctx, id)
	default:
	}
}

// leave lets the other processes take over at once.
func (k *Keeper) leave(ctx context.Context) {
	k.stopAll()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), renewEvery)
	defer cancel()
	_ = k.claims.bucket.Delete(ctx, nodePrefix+k.claims.node) // Otherwise it lapses.
}
