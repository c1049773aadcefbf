// Package bus is how services talk: the NATS streams, subjects and messages.
package bus

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/zeebo/xxh3"
)

// Format is the version of everything that feedwire stores.
const Format = 1

const (
	// MaxChunk is the most that we put in one message, below NATS's default limit of 1 MiB.
	MaxChunk = 960 << 10

	// MaxShards is the most shards that a system can have.
	MaxShards = 256

	clusterShards   = 16
	clusterReplicas = 3
	layoutKey       = "layout"

	// A single server that is slow will answer in the end. On a cluster, the one
	// that was asked may have gone, and asking again is quicker.
	singleTimeout  = 30 * time.Second
	clusterTimeout = 5 * time.Second
)

// Bus is a process's connection to the other services.
type Bus struct {
	Conn *nats.Conn
	JS   jetstream.JetStream

	// Items reaches the public stream, which may live in another NATS account.
	Items jetstream.JetStream

	// Meta holds the layout and the followers' cursors.
	Meta jetstream.KeyValue

	Shards   int
	Replicas int

	// Room fails if the server's disk is known to be full. Only an embedded one's is.
	Room func() error
}

// layout is fixed when the first process meets an empty server.
type layout struct {
	Format   int `json:"format"`
	Shards   int `json:"shards"`
	Replicas int `json:"replicas"`
}

// Dial connects to a NATS server, and reconnects for as long as it takes.
func Dial(url string, options ...nats.Option) (*nats.Conn, error) {
	return nats.Connect(url, append([]nats.Option{
		nats.Name("feedwire"),
		nats.MaxReconnects(-1),
		nats.PingInterval(2 * time.Second),
		nats.ReconnectWait(time.Second / 2),
		// Readers of the public stream may subscribe to _INBOX.>.
		nats.CustomInboxPrefix("_FEEDWIRE"),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { slog.Warn("NATS", "error", err) }),
	}, options...)...)
}

// Open joins the system on conn, or founds it. Shards counts only when founding;
// zero selects one for a single server and 16 for a cluster.
func Open(ctx context.Context, conn, items *nats.Conn, shards int) (*Bus, error) {
	b := &Bus{Conn: conn, Room: func() error { return nil }}
	want, timeout := layout{Format: Format, Shards: cmp.Or(shards, 1), Replicas: 1}, singleTimeout
	if conn.ConnectedClusterName() != "" {
		want.Shards, want.Replicas, timeout = cmp.Or(shards, clusterShards), clusterReplicas, clusterTimeout
	}
	var err error
	if conn.MaxPayload() < 1<<20 {
		return nil, errors.New("the NATS server's max_payload is below its default of 1 MiB, which feedwire needs")
	}
	if b.JS, err = jetstream.New(conn, jetstream.WithDefaultTimeout(timeout)); err != nil {
		return nil, err
	}
	if b.Items, err = jetstream.New(items, jetstream.WithDefaultTimeout(timeout)); err != nil {
		return nil, err
	}
	b.Replicas = want.Replicas
	if b.Meta, err = b.Bucket(ctx, "META"); err != nil {
		return nil, err
	}
	have, err := settleLayout(ctx, b.Meta, want)
	if err != nil {
		return nil, err
	}
	if err := CheckFormat(have.Format); err != nil {
		return nil, err
	}
	b.Shards, b.Replicas = have.Shards, have.Replicas
	return b, b.createDocuments(ctx)
}

// ErrNewerFormat refuses data that a later feedwire wrote.
var ErrNewerFormat = errors.New("it was written by a newer feedwire; upgrade feedwire")

// CheckFormat fails if this feedwire cannot read a format.
func CheckFormat(format int) error {
	if format > Format {
		return fmt.Errorf("the stored data has format %d and this feedwire reads up to %d: %w", format, Format, ErrNewerFormat)
	}
	return nil
}

func settleLayout(ctx context.Context, meta jetstream.KeyValue, want layout) (layout, error) {
	value, _ := json.Marshal(want)
	if _, err := meta.Create(ctx, layoutKey, value); !errors.Is(err, jetstream.ErrKeyExists) {
		return want, err
	}
	entry, err := meta.Get(ctx, layoutKey)
	if err != nil {
		return layout{}, err
	}
	var have layout
	err = json.Unmarshal(entry.Value(), &have)
	return have, err
}

// ShardOf returns the shard of a feed, host or account.
func (b *Bus) ShardOf(key string) int {
	return int(xxh3.HashString(key) % uint64(b.Shards))
}
