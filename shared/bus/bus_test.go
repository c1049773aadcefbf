package bus_test

import (
	"context"
	"crypto/rand"
	"errors"
	"reflect"
	"testing"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/bus/bustest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheLayoutIsFixedAndANewerFormatIsRefused(t *testing.T) {
	b := bustest.New(t, 3)
	again, err := bus.Open(t.Context(), b.Conn, b.Conn, 7)
	if must(t, err); again.Shards != 3 {
		t.Errorf("a second process has %d shards", again.Shards)
	}
	_, err = b.Meta.PutString(t.Context(), "layout", `{"format": 2}`)
	must(t, err)
	if _, err := bus.Open(t.Context(), b.Conn, b.Conn, 0); !errors.Is(err, bus.ErrNewerFormat) {
		t.Errorf("format 2: %v", err)
	}
}

func TestUnfinishedDocumentsGoToTheNextOwnerInOrder(t *testing.T) {
	b := bustest.New(t, 1)
	large := make([]byte, 3*bus.MaxChunk)
	_, _ = rand.Read(large)
	docs, queue := []bus.Document{{Feed: "done"}, {Feed: "large", Body: large}, {Feed: "last"}}, b.DocumentQueue(t.Context())
	for _, doc := range docs {
		must(t, queue.Put(doc))
	}
	for _, want := range [][]bus.Document{docs, docs[1:]} {
		ctx, leave := context.WithCancel(t.Context())
		parcels, err := b.Parcels(ctx, 0)
		must(t, err)
		for i := range want {
			parcel, err := parcels.Next()
			if must(t, err); !reflect.DeepEqual(parcel.Documents, want[i:i+1]) {
				t.Fatalf("got %s, want %s", parcel.Documents[0].Feed, want[i].Feed)
			}
			if want[i].Feed == "done" {
				parcel.Done()
			}
		}
		leave()
		bustest.Eventually(t, "the finished one has left the queue", func() bool {
			stream, err := b.JS.Stream(t.Context(), "DOCUMENTS")
			return err == nil && stream.CachedInfo().State.FirstSeq == 2
		})
	}
}

func TestADocumentThatWentAstrayIsMissed(t *testing.T) {
	for name, later := range map[string][]bus.Document{"before another": {{Feed: "second"}}, "as the last": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := bustest.New(t, 1)
			parcels, err := b.Parcels(t.Context(), 0)
			must(t, err)
			formerOwner, err := b.JS.Consumer(t.Context(), "DOCUMENTS", "differ-0")
			must(t, err)
			queue := b.DocumentQueue(t.Context())
			must(t, queue.Put(bus.Document{Feed: "first"}))
			_, err = formerOwner.Next()
			must(t, err)
			for _, doc := range later {
				must(t, queue.Put(doc))
			}
			if parcel, err := parcels.Next(); err == nil {
				t.Errorf("got %s", parcel.Documents[0].Feed)
			}
		})
	}
}
