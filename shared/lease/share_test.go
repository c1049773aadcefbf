package lease

import (
	"context"
	"slices"
	"sync"
	"testing"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/bus/bustest"
)

const shards = 4

// owners records who runs each shard, and fails the test if two ever do.
type owners struct {
	t      *testing.T
	mu     sync.Mutex
	shards [shards]string
}

func (o *owners) set(shard int, node string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if node != "" && o.shards[shard] != "" {
		o.t.Errorf("%s started shard %d while %s ran it", node, shard, o.shards[shard])
	}
	o.shards[shard] = node
}

func (o *owners) await(want [shards]string) {
	o.t.Helper()
	bustest.Eventually(o.t, "the shards have moved", func() bool {
		o.mu.Lock()
		defer o.mu.Unlock()
		return o.shards == want
	})
}

func (o *owners) join(b *bus.Bus, node string) (leave func()) {
	keeper, err := Shared(o.t.Context(), b, node, Role{Name: "test", Shards: shards, Work: func(ctx context.Context, l *Lease) error {
		o.set(l.Shard, node)
		l.Ready()
		<-ctx.Done()
		o.set(l.Shard, "")
		return nil
	}})
	if err != nil {
		o.t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(o.t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = keeper.Run(ctx) })
	o.t.Cleanup(running.Wait)
	bustest.Eventually(o.t, node+" is ready", keeper.Ready)
	return func() { cancel(); running.Wait() }
}

func TestShardsMoveWhenProcessesJoinAndLeave(t *testing.T) {
	b, o := bustest.New(t, shards), &owners{t: t}
	leaveA := o.join(b, "a")
	o.await([shards]string{"a", "a", "a", "a"})
	o.join(b, "b")
	o.await([shards]string{"a", "b", "a", "b"})
	leaveA()
	o.await([shards]string{"b", "b", "b", "b"})
}

func TestTheHeartbeatsOfNodesLongGoneAreForgotten(t *testing.T) {
	keeper, err := Shared(t.Context(), bustest.New(t, 1), "a")
	if err != nil {
		t.Fatal(err)
	}
	c := keeper.claims
	for _, key := range []string{"node.gone", "node.back", "shard.test.0"} {
		_, _ = c.bucket.PutString(t.Context(), key, "test")
		entry, _ := c.bucket.Get(t.Context(), key)
		c.note(entry)
	}
	_, _ = c.bucket.PutString(t.Context(), "node.back", "test") // We have yet to hear of this.
	c.now = c.now.Add(forgetAfter)
	for range 3 {
		c.forgetDead(t.Context())
	}
	if keys, err := c.bucket.Keys(t.Context()); !slices.Equal(keys, []string{"node.back", "shard.test.0"}) {
		t.Errorf("kept %v: %v", keys, err)
	}
}
