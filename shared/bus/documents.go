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

	// abandonAfter is how long a parcel may lack a part. Its sender has then
	// died or given up, and told nobody that the documents were stored.
	abandonAfter = 5 * time.Minute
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

// Parcel is a group of documents that leave the queue together.
type Parcel struct {
	Documents []Document
	Err       error // Set if the parcel cannot be read.
	Size      int   // Of the documents, in bytes.

	messages []jetstream.Msg
	received int
	touched  time.Time
}

// Done removes the parcel from the queue. If that fails it comes again, which is harmless.
func (p *Parcel) Done() {
	for _, msg := range p.messages {
		if msg != nil {
			_ = msg.Ack()
		}
	}
}

// Parcels reads one shard's queue in order.
type Parcels struct {
	messages jetstream.MessagesContext
	partial  map[string]*Parcel
	received uint64
}

// Parcels takes over a shard's queue until ctx ends.
func (b *Bus) Parcels(ctx context.Context, shard int) (*Parcels, error) {
	// A new consumer gets what its predecessor left unfinished at once, and in order.
	name := documentsConsumer(shard)
	_, err := insist(ctx, b.JS, func(ctx context.Context) (any, error) { return nil, b.JS.DeleteConsumer(ctx, documentsStream, name) })
	if err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return nil, fmt.Errorf("take over the document queue: %w", err)
	}
	consumer, err := insist(ctx, b.JS, func(ctx context.Context) (jetstream.Consumer, error) {
		return b.JS.CreateConsumer(ctx, documentsStream, jetstream.ConsumerConfig{
			Durable:       name,
			FilterSubject: documentsSubject(shard),
			AckPolicy:     jetstream.AckExplicitPolicy,
			AckWait:       2 * abandonAfter,
			MaxAckPending: 4096,
			MemoryStorage: true,
		})
	})
	if err != nil {
		return nil, fmt.Errorf("open the document queue: %w", err)
	}
	messages, err := consumer.Messages(jetstream.PullMaxMessages(16), PullHeartbeat)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, messages.Stop)
	return &Parcels{messages: messages, partial: map[string]*Parcel{}}, nil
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

// Next waits for the next whole parcel.
func (q *Parcels) Next() (*Parcel, error) {
	for {
		msg, err := q.messages.Next()
		if err != nil {
			return nil, fmt.Errorf("read the document queue: %w", err)
		}
		// A message that was lost on its way would otherwise wait for minutes, and be overtaken.
		q.received++
		if metadata, err := msg.Metadata(); err != nil || metadata.Sequence.Consumer != q.received {
			return nil, errors.New("read the document queue: a message went astray")
		}
		if parcel := q.assemble(msg, time.Now()); parcel != nil {
			parcel.open()
			return parcel, nil
		}
	}
}

func (q *Parcels) assemble(msg jetstream.Msg, now time.Time) *Parcel {
	id := msg.Headers().Get(parcelHeader)
	for other, parcel := range q.partial {
		if other != id && now.Sub(parcel.touched) > abandonAfter {
			parcel.Done()
			delete(q.partial, other)
		}
	}
	part, _ := strconv.Atoi(msg.Headers().Get(partHeader))
	parts, _ := strconv.Atoi(msg.Headers().Get(partsHeader))
	if part >= parts {
		return &Parcel{messages: []jetstream.Msg{msg}}
	}
	parcel := q.partial[id]
	if parcel == nil {
		parcel = &Parcel{messages: make([]jetstream.Msg, parts)}
		q.partial[id] = parcel
	}
	if parcel.messages[part] == nil {
		parcel.received++
	}
	parcel.messages[part], parcel.touched = msg, now
	if parcel.received < parts {
		return nil
	}
	delete(q.partial, id)
	return parcel
}

func (p *Parcel) open() {
	packed := slices.Clip(p.messages[0].Data())
	for _, msg := range p.messages[1:] {
		packed = append(packed, msg.Data()...)
	}
	var plain []byte
	if plain, p.Err = s2.Decode(nil, packed); p.Err == nil {
		p.Size, p.Err = len(plain), codec.Unmarshal(plain, &p.Documents)
	}
}
