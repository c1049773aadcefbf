package acceptance

import (
	"fmt"
	"slices"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/shared/event"
)

func TestMain(m *testing.M) {
	defer rig.RemoveBinary()
	m.Run()
}

// manual fetches only on sync, and as fast as it is asked to.
const manual = "schedule: {mode: manual}\nnetwork: {spacing: 0}\n"

// blogToHook configures one feed, blog, whose events go to one webhook, hook.
func blogToHook(blog *rig.Blog, receiver *rig.Receiver) string {
	return fmt.Sprintf(`feeds:
  - {id: blog, url: "%s"}
accounts:
  - %s
automations:
  - {id: all, feeds: [blog], accounts: [hook]}
`, blog.URL, receiver.Account("hook"))
}

// expectEvents compares events with their kinds and titles, as in "new Title".
func expectEvents(t *testing.T, where string, events []event.Event, want ...string) {
	t.Helper()
	if got := rig.Describe(events); !slices.Equal(got, want) {
		t.Fatalf("%s has %d events %.2000s\nwant %d %.2000s", where, len(got), fmt.Sprintf("%q", got), len(want), fmt.Sprintf("%q", want))
	}
}

// numbered returns titles that count from 1, and their events as expectEvents takes them.
func numbered(count int) (titles, events []string) {
	for i := range count {
		title := fmt.Sprintf("Post %d", i+1)
		titles, events = append(titles, title), append(events, "new "+title)
	}
	return titles, events
}
