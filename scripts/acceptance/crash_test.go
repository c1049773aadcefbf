package acceptance

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func TestKillsAtRandomMomentsLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t, "Old"), rig.NewReceiver(t)
	feedwire := rig.Serve(t, "network: {spacing: 0}\n"+strings.Replace(blogToHook(blog, receiver), "id: blog,", "id: blog, every: 5ms,", 1))
	feedwire.Sync()

	titles, want := numbered(300)
	random := rand.New(rand.NewPCG(2, 0))
	// The pace of the blog; the kills fall wherever feedwire then happens to be.
	pace := time.NewTicker(7 * time.Millisecond)
	defer pace.Stop()
	for _, title := range titles {
		blog.Publish(title)
		if <-pace.C; random.IntN(20) == 0 {
			feedwire.Kill()
			feedwire.Start()
		}
	}
	feedwire.Sync()
	feedwire.Drain()
	expectEvents(t, "ITEMS", feedwire.Items(len(want)), want...)
	delivered := len(receiver.Await(len(want)))

	feedwire.Kill()
	rig.Must(t, os.RemoveAll(filepath.Join(feedwire.Data, "badger")))
	feedwire.Start()
	blog.Publish("Last")
	feedwire.Sync()
	feedwire.Drain()
	want = append(want, "new Last")
	expectEvents(t, "ITEMS", feedwire.Items(len(want)), want...)
	deliveries := receiver.Await(delivered + 1)
	expectEvents(t, "the webhook", rig.Events(deliveries), want...)
	if len(deliveries) != delivered+1 {
		t.Errorf("%d webhooks were sent again after Badger was deleted", len(deliveries)-delivered-1)
	}
}
