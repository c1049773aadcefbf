package admin

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/event"
)

// StreamedEvent is an event as ITEMS holds it.
type StreamedEvent struct {
	Sequence uint64
	JSON     []byte
}

// LatestEvents returns up to count of the last events, newest first, and the sequence that they end at.
func (a *Admin) LatestEvents(ctx context.Context, count int) (events []event.Event, last uint64, err error) {
	stream, err := a.Bus.Items.Stream(ctx, bus.ItemsStream)
	if errors.Is(err, jetstream.ErrStreamNotFound) { // The differ has not run yet.
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, err
	}
	state := stream.CachedInfo().State
	for back := range min(uint64(count), state.Msgs) {
		msg, err := stream.GetMsg(ctx, state.LastSeq-back)
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			break
		}
		if err != nil {
			return nil, 0, err
		}
		var e event.Event
		if bus.IsEvent(msg.Header, msg.Sequence) && json.Unmarshal(msg.Data, &e) == nil {
			events = append(events, e)
		}
	}
	return events, state.LastSeq, nil
}

// eventsBuffered bounds what a slow listener holds in memory.
const eventsBuffered = 32

// FollowEvents sends the events after a sequence, of one feed or with "" of all, until ctx ends.
// It closes the channel if it cannot go on.
func (a *Admin) FollowEvents(ctx context.Context, feedID string, after uint64) (<-chan StreamedEvent, error) {
	var subjects []string
	if feedID != "" {
		if _, err := a.feed(feedID); err != nil {
			return nil, err
		}
		subjects = []string{bus.ItemSubject(feedID, "*")}
	}
	reader, err := bus.Read(ctx, a.Bus.Items, bus.ItemsStream, after, eventsBuffered, subjects...)
	if err != nil {
		return nil, err
	}
	events := make(chan StreamedEvent)
	go func() {
		defer close(events)
		for msg, metadata, err := reader.Next(); err == nil; msg, metadata, err = reader.Next() {
			if bus.IsEvent(msg.Headers(), metadata.Sequence.Stream) {
				select {
				case events <- StreamedEvent{metadata.Sequence.Stream, msg.Data()}:
				case <-ctx.Done():
				}
			}
		}
	}()
	return events, nil
}
