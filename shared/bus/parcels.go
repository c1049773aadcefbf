package bus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/codec"
)

// abandonAfter is how long a parcel may lack a part. Its sender has then
// died or given up, and told nobody that the documents were stored.
const abandonAfter = 5 * time.Minute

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
	pull    *pull
	partial map[string]*Parcel
}

// Parcels takes over a shard's queue until ctx ends.
func (b *Bus) Parcels(ctx context.Context, shard int) (*Parcels, error) {
	// A new consumer gets what its predecessor left unfinished at once, and in order.
	name := documentsConsumer(shard)
	_, err := Insist(ctx, b.JS, func(ctx context.Context) (any, error) { return nil, b.JS.DeleteConsumer(ctx, documentsStream, name) })
	if err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return nil, fmt.Errorf("take over the document queue: %w", err)
	}
	consumer, err := Insist(ctx, b.JS, func(ctx context.Context) (jetstream.Consumer, error) {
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
	return &Parcels{pull: &pull{ctx: ctx, consumer: consumer, ahead: 16}, partial: map[string]*Parcel{}}, nil
}

// Next waits for the next whole parcel. It fails if a message goes astray, since
// that would otherwise wait for minutes and be overtaken.
func (q *Parcels) Next() (*Parcel, error) {
	for {
		msg, _, err := q.pull.next()
		if leaderless(err) && q.pull.ctx.Err() == nil {
			continue // The consumer is back sooner than a new one would be.
		}
		if err != nil {
			return nil, fmt.Errorf("read the document queue: %w", err)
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
