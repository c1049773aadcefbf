package lease

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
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

	nodePrefix = "node."
)

// claims mirrors the bucket of heartbeats and shard owners.
type claims struct {
	node    string
	bus     *bus.Bus
	bucket  jetstream.KeyValue
	entries map[string]jetstream.KeyValueEntry
	// now is the server's clock, so that those of the processes need not agree.
	now      time.Time
	failures int // Of renewals, in a row.
}

// Shared returns a keeper that shares shards with other processes. A node that
// comes back under its old name resumes its shards without waiting.
func Shared(ctx context.Context, b *bus.Bus, node string, roles ...Role) (*Keeper, error) {
	bucket, err := b.Bucket(ctx, "LEASES")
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

func (id shardID) key() string { return "shard." + id.role + "." + strconv.Itoa(id.shard) }

func (c *claims) note(entry jetstream.KeyValueEntry) {
	if entry != nil {
		c.entries[entry.Key()], c.now = entry, entry.Created()
	}
}

// runs reports whether a node is alive and runs a role.
func (c *claims) runs(node, role string) bool {
	beat := c.entries[nodePrefix+node]
	return beat != nil && c.now.Sub(beat.Created()) < deadAfter && slices.Contains(strings.Fields(string(beat.Value())), role)
}

func (c *claims) running(role string) []string {
	var nodes []string
	for key := range c.entries {
		if node, isNode := strings.CutPrefix(key, nodePrefix); isNode && c.runs(node, role) {
			nodes = append(nodes, node)
		}
	}
	slices.Sort(nodes)
	return nodes
}

func (c *claims) take(ctx context.Context, id shardID) (revision uint64, taken bool) {
	if claim := c.entries[id.key()]; claim != nil {
		if owner := string(claim.Value()); owner != c.node && c.runs(owner, id.role) {
			return 0, false
		}
		revision = claim.Revision()
	}
	revision, err := c.bucket.Update(ctx, id.key(), []byte(c.node), revision)
	return revision, err == nil
}

// release gives up a claim in our name. If that fails, the next balance tries again.
func (c *claims) release(ctx context.Context, id shardID) {
	if claim := c.entries[id.key()]; claim != nil && string(claim.Value()) == c.node {
		_, _ = c.bucket.Update(ctx, id.key(), nil, claim.Revision())
	}
}
