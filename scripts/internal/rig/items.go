package rig

import (
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/event"
)

// Items waits until the public stream has at least some events, and returns them all.
func (f *Feedwire) Items(atLeast int) []event.Event {
	f.t.Helper()
	return ReadItems(f.t, f.NATSURL, atLeast)
}

// ReadItems is Items for any NATS server.
func ReadItems(t T, url string, atLeast int) []event.Event {
	t.Helper()
	events, _ := TimeItems(t, url, atLeast)
	return events
}

// TimeItems is ReadItems that also returns when each event was stored.
func TimeItems(t T, url string, atLeast int) ([]event.Event, []time.Time) {
	t.Helper()
	conn, err := nats.Connect(url)
	Must(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	Must(t, err)
	var count int
	Eventually(t, "the events are in ITEMS", func() bool {
		stream, err := js.Stream(t.Context(), bus.ItemsStream)
		if err == nil {
			count = int(stream.CachedInfo().State.Msgs)
		}
		return err == nil && count >= atLeast
	})
	consumer, err := js.OrderedConsumer(t.Context(), bus.ItemsStream, jetstream.OrderedConsumerConfig{})
	Must(t, err)
	messages, err := consumer.Messages(jetstream.PullMaxBytes(8 << 20))
	Must(t, err)
	defer messages.Stop()
	events, stored := make([]event.Event, count), make([]time.Time, count)
	for i := range events {
		msg, err := messages.Next(jetstream.NextMaxWait(patience))
		Must(t, err)
		Must(t, json.Unmarshal(msg.Data(), &events[i]))
		metadata, err := msg.Metadata()
		Must(t, err)
		stored[i] = metadata.Timestamp
	}
	return events, stored
}

// Describe gives each event as its kind and title, for comparing.
func Describe(events []event.Event) []string {
	lines := make([]string, len(events))
	for i, e := range events {
		lines[i] = string(e.Kind()) + " " + e.Data.Item.Title
	}
	return lines
}
