package bus_test

import (
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/bus/bustest"
)

func TestAReaderGoesOnAfterLosingItsConsumer(t *testing.T) {
	b := bustest.New(t, 1)
	stream, err := b.Stream(t.Context(), jetstream.StreamConfig{Name: "TEST", Subjects: []string{"test"}})
	must(t, err)
	reader, err := bus.Read(t.Context(), b.JS, "TEST", 0, bus.InBulk)
	must(t, err)
	for _, text := range []string{"first", "second"} {
		_, err := b.JS.Publish(t.Context(), "test", []byte(text))
		must(t, err)
		msg, metadata, err := reader.Next()
		if must(t, err); string(msg.Data()) != text {
			t.Fatalf("got %s, want %s", msg.Data(), text)
		}
		must(t, stream.DeleteConsumer(t.Context(), metadata.Consumer))
	}
}

func TestASlowReaderDropsNothing(t *testing.T) {
	const count = 200
	b := bustest.New(t, 1)
	_, err := b.Stream(t.Context(), jetstream.StreamConfig{Name: "TEST", Subjects: []string{"test"}, Storage: jetstream.MemoryStorage})
	must(t, err)
	for range count {
		_, err := b.JS.Publish(t.Context(), "test", nil)
		must(t, err)
	}
	reader, err := bus.Read(t.Context(), b.JS, "TEST", 0, 4)
	must(t, err)
	for want := uint64(1); want <= count; want++ {
		_, metadata, err := reader.Next()
		if must(t, err); metadata.Sequence != (jetstream.SequencePair{Consumer: want, Stream: want}) {
			t.Fatalf("got %+v, want %d from the first consumer", metadata.Sequence, want)
		}
		// Dawdle until all that was asked for has arrived.
		for asked := 1; asked > 0 && want < count/2; {
			consumer, err := b.JS.Consumer(t.Context(), "TEST", metadata.Consumer)
			must(t, err)
			asked = consumer.CachedInfo().NumWaiting
		}
	}
	must(t, b.Conn.LastError())
}
