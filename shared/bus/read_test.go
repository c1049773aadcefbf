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
