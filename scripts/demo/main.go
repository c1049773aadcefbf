// Command demo runs feedwire against a local blog and webhook receiver, and shows
// a post being published, edited and deleted. It needs no network.
package main

import (
	"fmt"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

const config = `network: {spacing: 0}
feeds:
  - {id: shed, url: "%s", every: 1s}
accounts:
  - %s
automations:
  - {id: announce, feeds: [shed], accounts: [hook], template: "{{.title}} {{.url}}"}
`

func main() { rig.Main(demo) }

func demo(t rig.T) {
	blog, receiver := rig.NewBlog(t, "Sharpening a spade", "What to sow in March"), rig.NewReceiver(t)
	yaml := fmt.Sprintf(config, blog.URL, receiver.Account("hook"))
	fmt.Printf("Building feedwire, and starting it with this configuration:\n\n%s\n", yaml)
	feedwire := rig.Serve(t, yaml)
	rig.Eventually(t, "the first check", func() bool { return !feedwire.FeedStatus("shed").LastSuccess.IsZero() })
	fmt.Printf("The first check remembered %d posts and announced nothing.\n", feedwire.FeedStatus("shed").Items)

	for i, step := range []struct {
		what string
		do   func()
	}{
		{"publishes a post", func() { blog.Publish("Mending the shed rof") }},
		{"corrects its title", func() { blog.Retitle("Mending the shed rof", "Mending the shed roof") }},
		{"deletes it", func() { blog.Delete("Mending the shed roof") }},
	} {
		fmt.Printf("\nThe blog %s.\n", step.what)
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
