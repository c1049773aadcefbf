package bus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nuid"

	"github.com/feedwire/feedwire/shared/batch"
	"github.com/feedwire/feedwire/shared/codec"
)

// Documents travel in parcels: all that wait for one shard, compressed together
// and cut into as many messages as that takes.
const (
	documentsStream   = "DOCUMENTS"
	documentsMaxBytes = 1 << 30

	parcelHeader = "Feedwire-Parcel"
	partHeader   = "Feedwire-Part"
	partsHeader  = "Feedwire-Parts"
)

func documentsSubject(shard int) string { return "documents." + strconv.Itoa(shard) }

func documentsConsumer(shard int) string { return "differ-" + strconv.Itoa(shard) }

func (b *Bus) createDocuments(ctx context.Context) error {
	_, err := b.Stream(ctx, jetstream.StreamConfig{
		Name:      documentsStream,
		Subjects:  []string{"documents.*"},
		Retention: jetstream.WorkQueuePolicy,
		MaxBytes:  documentsMaxBytes,
		Discard:   jetstream.DiscardNew,
	})
	return err
}

// DocumentQueue sends documents to the differ. It is safe for concurrent use.
type DocumentQueue struct {
	bus    *Bus
	shards []*batch.Batcher[Document]
}

// DocumentQueue returns a queue that works until ctx ends.
func (b *Bus) DocumentQueue(ctx context.Context) *DocumentQueue {
	q := &DocumentQueue{bus: b}
	size := func(doc Document) int { return len(doc.Body) + doc.Pages.Size() + 256 }
	for shard := range b.Shards {
		q.shards = append(q.shards, batch.New(MaxChunk, size, func(docs []Document) error {
			return b.sendParcel(ctx, shard, docs)
		}))
	}
	return q
}

// Put returns once the document is stored.
func (q *DocumentQueue) Put(doc Document) error {
	if err := q.shards[q.bus.ShardOf(doc.Feed)].Do(doc); err != nil {
		return fmt.Errorf("queue the document: %w", err)
	}
	return nil
}

func (b *Bus) sendParcel(ctx context.Context, shard int, docs []Document) error {
	if err := b.Room(); err != nil {
		return err
	}
	parts := slices.Collect(slices.Chunk(s2.Encode(nil, codec.Marshal(docs)), MaxChunk))
	id := nuid.Next()
	for i, part := range parts {
		msg := &nats.Msg{Subject: documentsSubject(shard), Data: part}
		if len(parts) > 1 {
			msg.Header = nats.Header{parcelHeader: {id}, partHeader: {strconv.Itoa(i)}, partsHeader: {strconv.Itoa(len(parts))}}
		}
		if _, err := b.JS.PublishMsg(ctx, msg); err != nil {
			return err
		}
	}
	return nil
}

// DocumentsWaiting counts the messages in the differ's queue.
func (b *Bus) DocumentsWaiting(ctx context.Context) (int, error) {
	stream, err := b.JS.Stream(ctx, documentsStream)
	if err != nil {
		return 0, err
	}
	return int(stream.CachedInfo().State.Msgs), nil
}

// PauseDocuments keeps the differ from taking more documents until a time.
func (b *Bus) PauseDocuments(ctx context.Context, until time.Time) error {
	for shard := range b.Shards {
		if _, err := b.JS.PauseConsumer(ctx, documentsStream, documentsConsumer(shard), until); err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
			return err
		}
	}
	return nil
}
