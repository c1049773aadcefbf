package acceptance

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
)

func TestARestoredSystemGoesOnWhereItsBackupWas(t *testing.T) {
	t.Parallel()
	blog, receiver, social := rig.NewBlog(t, "Old"), rig.NewReceiver(t), accountstest.Start(t, "mastodon")
	feedwire := rig.New(t, manual+fmt.Sprintf(`feeds: [{id: blog, url: "%s"}]
accounts: [%s, %s]
automations: [{id: a, feeds: [blog], accounts: [hook, social], template: "{{.title}}", max_per_check: 1}]
outputs: [{id: all, feeds: [blog], title: All}]
`, blog.URL, receiver.Account("hook"), accountOn(social, "social")))
	feedwire.Env = append(feedwire.Env, "FEEDWIRE_KEY="+rig.Key)
	feedwire.Start()
	feedwire.Sync()
	blog.Publish("Sent", "Waiting")
	feedwire.Sync()
	rig.Eventually(t, "the first posts are sent", func() bool { return feedwire.FeedStatus("blog").Waiting == 2 })
	file := filepath.Join(t.TempDir(), "first.backup")
	feedwire.MustRun("backup", file)
	feedwire.Stop()

	// Out to five shards on an external server, and from there back to one.
	external := rig.Join(t, rig.NewNATS(t), "", "")
	external.MustRun("restore", file, "--shards", "5")
	external.Start()
	external.MustRun("backup", file)
	external.Stop()
	if _, stderr, _ := rig.Join(t, strings.TrimPrefix(external.Env[2], "FEEDWIRE_NATS="), "", "").Run("restore", file); !strings.Contains(stderr, "already holds") {
		t.Errorf("restoring over a system: %s", stderr)
	}
	restored := rig.New(t, "")
	restored.Env = feedwire.Env
	restored.MustRun("restore", file)
	restored.Start()

	resp, err := http.Get(restored.URL + "/out/all.xml")
	rig.Must(t, err)
	defer resp.Body.Close()
	if output, _ := io.ReadAll(resp.Body); strings.Count(string(output), "<item>") != 3 || len(restored.Journal("outcome=posted&feed=blog")) != 2 {
		t.Errorf("the journal is %v, and the output %s", restored.Journal(""), output)
	}
	blog.Retitle("Sent", "Mended")
	restored.Sync()
	restored.Sync()
	restored.Drain()
	want := []string{"new Sent", "new Waiting", "updated Mended"}
	expectEvents(t, "ITEMS", restored.Items(3), want...)
	expectEvents(t, "the webhook", rig.Events(receiver.Await(3)), want...)
	if posts := social.Posts(); len(receiver.Await(0)) != 3 || len(posts) != 2 || posts[0].Current() != "Mended" {
		t.Errorf("%d webhooks; the network has %+v", len(receiver.Await(0)), posts)
	}
}

func TestABackupOfABusySystemLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t), rig.NewReceiver(t)
	feedwire := rig.Serve(t, "network: {spacing: 0}\n"+strings.Replace(blogToHook(blog, receiver), "id: blog,", "id: blog, every: 1ms,", 1))
	feedwire.Sync()
	// Each delivery brings the next article, so the system is never at rest.
	titles, want := numbered(400)
	next := make(chan string, len(titles))
	for _, title := range titles {
		next <- title
	}
	close(next)
	receiver.Intercept(func(http.ResponseWriter, rig.Delivery) bool {
		if title, more := <-next; more {
			blog.Publish(title)
		}
		return false
	})
	blog.Publish(<-next)
	receiver.Await(20)
	file := filepath.Join(t.TempDir(), "busy.backup")
	feedwire.MustRun("backup", file)
	receiver.Await(len(titles))
	feedwire.Stop()

	for _, folder := range []string{"nats", "badger"} {
		if _, stderr, _ := feedwire.Run("restore", file); !strings.Contains(stderr, folder+" exists") {
			t.Errorf("restoring over %s/: %s", folder, stderr)
		}
		rig.Must(t, os.RemoveAll(filepath.Join(feedwire.Data, folder)))
	}
	whole, err := os.ReadFile(file)
	rig.Must(t, err)
	rig.Must(t, os.WriteFile(file+".cut", whole[:len(whole)-2], 0o600))
	if _, stderr, _ := feedwire.Run("restore", file+".cut"); !strings.Contains(stderr, "damaged") {
		t.Errorf("restoring a damaged backup: %s", stderr)
	}
	if _, stderr, _ := rig.New(t, "").Run("restore", file); !strings.Contains(stderr, "needs the key") {
		t.Errorf("restoring without the key: %s", stderr)
	}
	feedwire.MustRun("restore", file)
	feedwire.Start()
	feedwire.Sync()
	feedwire.Drain()
	// What came after the backup is found again, and sent again under the same ids.
	expectEvents(t, "ITEMS", feedwire.Items(len(want)), want...)
	expectEvents(t, "the webhook", rig.Events(receiver.Await(len(want))), want...)
}
