// Package lease spreads the shards of each service over the processes that run it.
package lease

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/feedwire/feedwire/shared/agenda"
)

// restartPause keeps a shard that fails at once from spinning.
const restartPause = time.Second

// Work runs one shard until ctx ends. If it returns sooner, it is started again.
type Work func(ctx context.Context, l *Lease) error

// Role is a service's sharded work.
type Role struct {
	Name   string
	Shards int
	Work   Work
}

// Lease is one process's right to run one shard.
type Lease struct {
	Shard int

	keeper   *Keeper
	ready    atomic.Bool
	cancel   context.CancelFunc
	done     chan struct{}
	revision uint64 // Of our claim.
}

// Ready tells the keeper that the shard is taking work.
func (l *Lease) Ready() { l.ready.Store(true) }

// Valid reports whether no other process can have taken the shard yet. Check it
// before an act that the log cannot fence, such as a send.
func (l *Lease) Valid() bool {
	return l.keeper.claims == nil || l.keeper.renewedWithin(validFor)
}

type shardID struct {
	role  string
	shard int
}

// Keeper runs this process's share of the shards.
type Keeper struct {
	roles   []Role
	claims  *claims // Nil when this process is alone.
	renewed atomic.Pointer[time.Time]

	mu       sync.Mutex
	leases   map[shardID]*Lease
	complete bool // Every shard that should be ours is.
}

// Alone returns a keeper for a process that nobody can compete with, because the
// NATS server is its own.
func Alone(roles ...Role) *Keeper {
	return &Keeper{roles: roles, leases: map[shardID]*Lease{}}
}

// Ready reports whether every shard that should be ours is taking work.
func (k *Keeper) Ready() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, l := range k.leases {
		if !l.ready.Load() {
			return false
		}
	}
	return k.complete
}

// Run works until ctx ends, and returns when every shard has stopped.
func (k *Keeper) Run(ctx context.Context) error {
	if k.claims != nil {
		return k.share(ctx)
	}
	for _, role := range k.roles {
		for shard := range role.Shards {
			k.start(ctx, role, shard, 0)
		}
	}
	k.setComplete(true)
	<-ctx.Done()
	k.stopAll()
	return nil
}

func (k *Keeper) setComplete(complete bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.complete = complete
}

func (k *Keeper) start(ctx context.Context, role Role, shard int, revision uint64) {
	ctx, cancel := context.WithCancel(ctx)
	l := &Lease{Shard: shard, keeper: k, cancel: cancel, done: make(chan struct{}), revision: revision}
	k.mu.Lock()
	k.leases[shardID{role.Name, shard}] = l
	k.mu.Unlock()
	go func() {
		defer close(l.done)
		for reported := ""; ctx.Err() == nil; {
			if l.Valid() {
				attempt, end := context.WithCancel(ctx)
				err := role.Work(attempt, l)
				end()
				// A lasting fault, such as a full disk, is reported once.
				if wasReady := l.ready.Swap(false); ctx.Err() == nil && (wasReady || fmt.Sprint(err) != reported) {
					reported = fmt.Sprint(err)
					slog.Error("restarting a service", "service", role.Name, "shard", shard, "error", err)
				}
			}
			agenda.Pause(ctx, restartPause)
		}
	}()
}

func (k *Keeper) forget(id shardID) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.leases, id)
}

func (k *Keeper) stopAll() {
	k.setComplete(false)
	for _, l := range k.leases {
		l.cancel()
	}
	for id, l := range k.leases {
		<-l.done
		k.forget(id)
	}
}
