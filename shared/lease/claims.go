package lease

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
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

// forgetDead removes the heartbeats of nodes that are long gone. A deletion would leave a marker in its place.
func (c *claims) forgetDead(ctx context.Context) {
	for key, beat := range c.entries {
		if !strings.HasPrefix(key, nodePrefix) || c.now.Sub(beat.Created()) < forgetAfter {
			continue
		}
		attempt, cancel := context.WithTimeout(ctx, renewEvery)
		defer cancel()
		stream, err := c.bus.JS.Stream(attempt, "KV_"+bucketName)
		if err == nil && stream.Purge(attempt, jetstream.WithPurgeSubject("$KV."+bucketName+"."+key), jetstream.WithPurgeSequence(beat.Revision()+1)) == nil {
			delete(c.entries, key)
		}
		return // One at a time, so that our own renewals are not held up.
	}
}
