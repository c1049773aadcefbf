package acceptance

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/shared/event"
)

func TestTheReaderCanOnlyRead(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t), rig.NewReceiver(t)
	feedwire := rig.Serve(t, manual+blogToHook(blog, receiver))
	feedwire.Sync()
	blog.Publish("First")
	feedwire.Sync()
	feedwire.Items(1)

	refusals := make(chan error, 16)
	conn, err := nats.Connect(feedwire.NATSURL, nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { refusals <- err }))
	rig.Must(t, err)
	defer conn.Close()
	expectRefusal := func(what string, err error) {
		t.Helper()
		rig.Must(t, err)
		select {
		case err = <-refusals:
		case <-time.After(time.Minute):
		}
		if !errors.Is(err, nats.ErrPermissionViolation) {
			t.Errorf("%s: %v", what, err)
		}
	}
	for _, subject := range []string{"feedwire.items.blog.new", "$KV.CATALOG.feeds.blog", "log.differ.0", "$JS.API.STREAM.PURGE.ITEMS", "$JS.API.STREAM.INFO.KV_CATALOG"} {
		expectRefusal("publish to "+subject, conn.Publish(subject, nil))
	}
	_, err = conn.SubscribeSync("$KV.>")
	expectRefusal("subscribe to the catalog", err)

	// Reply subjects escape permissions, so these do reach their subjects.
	for _, reply := range []string{"$KV.CATALOG.feeds.blog", "documents.0", "$JS.API.STREAM.DELETE.ITEMS", "feedwire.items.blog.new"} {
		rig.Must(t, conn.PublishRequest("$JS.API.INFO", reply, nil))
	}
	feedwire.Items(2)
	js, err := jetstream.New(conn)
	rig.Must(t, err)
	if names := js.StreamNames(t.Context()).Name(); <-names != "ITEMS" || <-names != "" {
		t.Error("the reader sees other streams than ITEMS")
	}

	blog.Publish("Second")
	feedwire.Sync()
	feedwire.Items(3)
	feedwire.Drain()
	feedwire.Kill()
	feedwire.Start()
	blog.Publish("Third")
	feedwire.Sync()
	items := feedwire.Items(4)
	expectEvents(t, "ITEMS, without the junk", append([]event.Event{items[0]}, items[2:]...), "new First", "new Second", "new Third")
	expectEvents(t, "the webhook", rig.Events(receiver.Await(3)), "new First", "new Second", "new Third")

	if anonymous, err := nats.Connect("nats://" + feedwire.NATSURL[strings.LastIndex(feedwire.NATSURL, "@")+1:]); err == nil {
		anonymous.Close()
		t.Error("NATS takes connections without credentials")
	}
}
