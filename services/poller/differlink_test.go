package poller

import (
	"errors"
	"testing"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/bus/bustest"
	"github.com/feedwire/feedwire/shared/codec"
)

func TestALostAnswerEndsTheWaitAtTheFirstProbe(t *testing.T) {
	b := bustest.New(t, 1)
	link, err := linkToDiffer(t.Context(), b)
	if err != nil {
		t.Fatal(err)
	}
	parcels, err := b.Parcels(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		for parcel, err := parcels.Next(); err == nil; parcel, err = parcels.Next() {
			if doc := parcel.Documents[0]; doc.Probe {
				_ = b.Conn.Publish(doc.Reply, codec.Marshal(bus.Outcome{Lost: true}))
			}
		}
	}()
	if _, err := link.diff(t.Context(), bus.Document{Feed: "blog"}, 0); !errors.Is(err, errNoAnswer) {
		t.Errorf("got %v", err)
	}
	if queued, err := b.DocumentsWaiting(t.Context()); queued != 2 {
		t.Errorf("queued %d messages, want the document and one probe: %v", queued, err)
	}
}
