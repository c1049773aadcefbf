package acceptance

import (
	"net/http"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func TestEachServiceInAProcessOfItsOwn(t *testing.T) {
	t.Parallel()
	blog, receiver, natsURL := rig.NewBlog(t, "Old"), rig.NewReceiver(t), rig.NewNATS(t)
	console := rig.Join(t, natsURL, "console", manual+blogToHook(blog, receiver))
	console.Start()
	services := map[string]*rig.Feedwire{}
	for _, name := range []string{"poller", "websub", "differ", "publisher", "composer"} {
		services[name] = rig.Join(t, natsURL, name, "")
		services[name].Start()
	}
	console.Sync()
	blog.Publish("First")
	console.Sync()
	console.Drain()

	// What is fetched while the differ and the publisher are down waits for their successors.
	services["differ"].Stop()
	services["publisher"].Stop()
	blog.Publish("Second")
	console.Call(http.MethodPost, "/feeds/blog/sync", "", nil)
	rig.Eventually(t, "the blog is fetched", func() bool { return len(blog.Statuses()) == 3 })
	rig.Join(t, natsURL, "differ,publisher", "").Start()

	expectEvents(t, "the webhook", rig.Events(receiver.Await(2)), "new First", "new Second")
	expectEvents(t, "ITEMS", rig.ReadItems(t, natsURL, 2), "new First", "new Second")
}
