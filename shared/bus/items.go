package bus

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/event"
)

// The public stream of events.
const (
	ItemsStream   = "ITEMS"
	ItemsSubjects = "feedwire.items.>"
)

// sequenceHeader holds the sequence that we published a message for. A reader
// can make the server put junk into the stream, copies of our events included,
// but cannot make this header true.
const sequenceHeader = "Feedwire-Sequence"

// ItemSubject is where an event is published.
func ItemSubject(feedID string, kind event.Kind) string {
	return "feedwire.items." + feedID + "." + string(kind)
}

// IsEvent reports whether a message of the public stream is one that we wrote.
func IsEvent(header nats.Header, sequence uint64) bool {
	return header.Get(sequenceHeader) == strconv.FormatUint(sequence, 10)
}

// OpenItems opens the public stream, and has it keep events for so long.
func (b *Bus) OpenItems(ctx context.Context, kept time.Duration) (jetstream.Stream, error) {
	stream, err := Lookup(ctx, b.Items, ItemsStream)
	switch {
	case errors.Is(err, jetstream.ErrStreamNotFound):
		stream, err = b.Items.CreateStream(ctx, jetstream.StreamConfig{
			Name:               ItemsStream,
			Description:        "New, updated and deleted items, as CloudEvents",
			Subjects:           []string{ItemsSubjects},
			MaxAge:             kept,
			Duplicates:         time.Minute,
			Replicas:           b.Replicas,
			AllowAtomicPublish: true,
		})
	case err == nil && stream.CachedInfo().Config.MaxAge != kept:
		config := stream.CachedInfo().Config
		config.MaxAge = kept
		stream, err = b.Items.UpdateStream(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("open stream %s: %w", ItemsStream, err)
	}
	return stream, nil
}

// AppendItems publishes up to MaxBatch events if the stream still ends at last, and returns its new end.
func (b *Bus) AppendItems(ctx context.Context, last uint64, events []*nats.Msg) (uint64, error) {
	for i, msg := range events {
		msg.Header = nats.Header{"Content-Type": {event.ContentType}, sequenceHeader: {strconv.FormatUint(last+1+uint64(i), 10)}}
	}
	events[0].Header.Set(jetstream.ExpectedLastSeqHeader, strconv.FormatUint(last, 10))
	return b.PublishAll(ctx, b.Items, events)
}
