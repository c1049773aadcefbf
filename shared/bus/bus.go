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

	clusterShards   = 16
	clusterReplicas = 3
	apiTimeout      = 20 * time.Second
	layoutKey       = "layout"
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
		nats.PingInterval(5 * time.Second),
		// Readers of the public stream may subscribe to _INBOX.>.
		nats.CustomInboxPrefix("_FEEDWIRE"),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { slog.Warn("NATS", "error", err) }),
	}, options...)...)
}

// Open joins the system on conn, or founds it. Shards counts only when founding;
// zero selects one for a single server and 16 for a cluster.
func Open(ctx context.Context, conn, items *nats.Conn, shards int) (*Bus, error) {
	b := &Bus{Conn: conn}
	var err error
	if b.JS, err = jetstream.New(conn, jetstream.WithDefaultTimeout(apiTimeout)); err != nil {
		return nil, err
	}
	if b.Items, err = jetstream.New(items, jetstream.WithDefaultTimeout(apiTimeout)); err != nil {
		return nil, err
	}
	want := layout{Format: Format, Shards: cmp.Or(shards, 1), Replicas: 1}
	if conn.ConnectedClusterName() != "" {
		want.Shards, want.Replicas = cmp.Or(shards, clusterShards), clusterReplicas
	}
	b.Replicas = want.Replicas
	if b.Meta, err = b.Bucket(ctx, "META"); err != nil {
		return nil, err
	}
	have, err := settleLayout(ctx, b.Meta, want)
	if err != nil {
		return nil, err
	}
	if have.Format > Format {
		return nil, fmt.Errorf("the stored data has format %d and this feedwire reads up to %d; upgrade feedwire", have.Format, Format)
	}
	b.Shards, b.Replicas = have.Shards, have.Replicas
	return b, b.createDocuments(ctx)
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

// Bucket opens a key-value bucket, creating it if it is missing.
func (b *Bus) Bucket(ctx context.Context, name string) (jetstream.KeyValue, error) {
	kv, err := b.JS.KeyValue(ctx, name)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		kv, err = b.JS.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, Replicas: b.Replicas})
	}
	if errors.Is(err, nats.ErrNoResponders) {
		return nil, errors.New("the NATS server has no JetStream; start it with --jetstream")
	}
	if err != nil {
		return nil, fmt.Errorf("open bucket %s: %w", name, err)
	}
	return kv, nil
}

// Stream opens a stream, creating it if it is missing. It leaves an operator's
// changes to an existing one alone.
func (b *Bus) Stream(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	stream, err := b.JS.Stream(ctx, config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		config.Replicas = b.Replicas
		stream, err = b.JS.CreateStream(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("open stream %s: %w", config.Name, err)
	}
	return stream, nil
}

// ShardOf returns the shard of a feed, host or account.
func (b *Bus) ShardOf(key string) int {
	return int(xxh3.HashString(key) % uint64(b.Shards))
}
