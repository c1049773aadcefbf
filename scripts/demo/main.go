// Command demo runs feedwire against local blogs, a hub and a webhook receiver, and
// shows a post being published, edited and deleted, and one being pushed. It needs no network.
package main

import (
	"fmt"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

const config = `public_url: %s
network: {spacing: 0, allow: [127.0.0.1]}
feeds:
  - {id: shed, url: "%s", every: 1s}
  - {id: orchard, url: "%s"}   # names a WebSub hub
accounts:
  - %s
automations:
  - {id: announce, feeds: [shed, orchard], accounts: [hook], template: "{{.title}} {{.url}}"}
`

func main() { rig.Main(demo) }

func demo(t rig.T) {
	blog, receiver := rig.NewBlog(t, "Sharpening a spade", "What to sow in March"), rig.NewReceiver(t)
	orchard, hub := rig.NewBlog(t, "Pruning pears"), rig.NewHub(t)
	orchard.SetHead(hub.Links(orchard.URL))
	fmt.Println("Building feedwire.")
	feedwire := rig.New(t, "")
	yaml := fmt.Sprintf(config, feedwire.Public(), blog.URL, orchard.URL, receiver.Account("hook"))
	fmt.Printf("Starting feedwire with this configuration:\n\n%s\n", yaml)
	feedwire.Configure(yaml)
	feedwire.Start()
	rig.Eventually(t, "the first check", func() bool { return !feedwire.FeedStatus("shed").LastSuccess.IsZero() })
	fmt.Printf("The first check remembered %d posts and announced nothing.\n", feedwire.FeedStatus("shed").Items)
	hub.Await(orchard.URL, 1)
	fmt.Println("feedwire found the orchard's hub, and subscribed.")

	for i, step := range []struct {
		what string
		do   func()
	}{
		{"The shed publishes a post", func() { blog.Publish("Mending the shed rof") }},
		{"It corrects its title", func() { blog.Retitle("Mending the shed rof", "Mending the shed roof") }},
		{"It deletes it", func() { blog.Delete("Mending the shed roof") }},
		{"The orchard publishes a post, and its hub pushes it", func() {
			orchard.Publish("The first quinces")
			hub.Publish(orchard.URL, orchard.Document())
		}},
	} {
		fmt.Printf("\n%s.\n", step.what)
		began := time.Now()
		step.do()
		delivery := receiver.Await(i + 1)[i]
		fmt.Printf("  webhook: %s %q, signature verified, after %v\n", delivery.Event.Type, delivery.Event.Data.Text, delivery.At.Sub(began).Round(time.Millisecond))
		stored := feedwire.Items(i + 1)[i]
		fmt.Printf("  ITEMS:   %s for item %s, via %s\n", stored.Type, stored.Subject, stored.Data.Via)
	}
	feedwire.Stop()
	fmt.Printf("\nfeedwire itself printed:\n\n%s", feedwire.Stdout.String())
}
