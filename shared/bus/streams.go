package bus

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Lookup returns an existing stream, whose CachedInfo is its leader's. A replica that
// has no leader answers too, from what it last knew, and is not believed.
func Lookup(ctx context.Context, js jetstream.JetStream, name string) (jetstream.Stream, error) {
	return Insist(ctx, js, func(ctx context.Context) (jetstream.Stream, error) {
		stream, err := js.Stream(ctx, name)
		if err != nil {
			return nil, err
		}
		if cluster := stream.CachedInfo().Cluster; cluster != nil && cluster.Leader == "" {
			return nil, errNoLeader
		}
		return stream, nil
	})
}

// Bucket opens a key-value bucket, creating it if it is missing.
func (b *Bus) Bucket(ctx context.Context, name string) (jetstream.KeyValue, error) {
	kv, err := b.JS.KeyValue(ctx, name)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		kv, err = b.JS.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, Replicas: b.Replicas})
	}
	if errors.Is(err, nats.ErrNoResponders) {
		return nil, fmt.Errorf("the NATS server has no JetStream; start it with --jetstream: %w", err)
	}
	if err != nil {
		return nil, fmt.Errorf("open bucket %s: %w", name, err)
	}
	return kv, nil
}

// Stream opens a stream, creating it if it is missing. It leaves an operator's
// changes to an existing one alone.
func (b *Bus) Stream(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	stream, err := Lookup(ctx, b.JS, config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		config.Replicas = b.Replicas
		stream, err = b.JS.CreateStream(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("open stream %s: %w", config.Name, err)
	}
	return stream, nil
}
