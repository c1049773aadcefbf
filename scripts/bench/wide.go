package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

const manual = "schedule: {mode: manual}\nnetwork: {spacing: 0}\n"

// job is a feature at some size. It sets itself up, and passes what counts to timed.
type job struct {
	name string
	size int
	run  func(t rig.T, size int, timed func(func()))
}

var jobs = []job{
	{"Validate a file of N feeds", 10_000, validateFile},
	{"Import a list of N feeds", 10_000, importList},
	{"Back up and restore N feeds", 10_000, backUp},
	{"A check in which all N items change", 500, allChange},
	{"100 one-new checks after N past items", 5_000, longHistory},
	{"100 items through N automations", 100, manyAutomations},
	{"Restart with N waiting posts, and list them", 4_000, longOutbox},
	{"Arm N triggers, and restart", 4_000, armTriggers},
	{"N items to a webhook, a process per service", 200, separateProcesses},
}

// wide times each feature at its size and at ten times that, to show what grows faster than its job.
func wide(t rig.T) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Job\tN\tTime\tAt 10 N\tRatio")
	for _, j := range jobs {
		t.Logf("%s…", j.name)
		var took [2]time.Duration
		for i, size := range []int{j.size, 10 * j.size} {
			rig.Part(t, func(t rig.T) {
				j.run(t, size, func(work func()) {
					began := time.Now()
					work()
					took[i] = time.Since(began).Round(time.Millisecond)
				})
			})
		}
		fmt.Fprintf(table, "%s\t%d\t%v\t%v\t%.1f\n", j.name, j.size, took[0], took[1], float64(took[1])/float64(took[0]))
	}
	rig.Must(t, table.Flush())
}

func lines(count int, format string) (all []string) {
	for i := range count {
		all = append(all, fmt.Sprintf(format, i))
	}
	return all
}

// manyFeeds are never fetched.
func manyFeeds(count int) string {
	return manual + "feeds:\n" + strings.Join(lines(count, "  - {id: f%d, url: \"http://127.0.0.1:9/%[1]d\"}\n"), "")
}

func validateFile(t rig.T, size int, timed func(func())) {
	feedwire := rig.New(t, manyFeeds(size))
	timed(func() { feedwire.MustRun("validate") })
}

func importList(t rig.T, size int, timed func(func())) {
	feedwire, list := rig.Serve(t, manual), filepath.Join(t.TempDir(), "feeds.txt")
	rig.Must(t, os.WriteFile(list, []byte(strings.Join(lines(size, "http://127.0.0.1:9/%d"), "\n")), 0o600))
	timed(func() { feedwire.MustRun("feeds", "import", list) })
}

func backUp(t rig.T, size int, timed func(func())) {
	feedwire, restored, file := rig.New(t, manyFeeds(size)), rig.New(t, ""), filepath.Join(t.TempDir(), "backup")
	feedwire.Env = append(feedwire.Env, "FEEDWIRE_KEY="+rig.Key)
	restored.Env = feedwire.Env
	feedwire.Start()
	timed(func() {
		feedwire.MustRun("backup", file)
		restored.MustRun("restore", file)
	})
}

func oneBlog(blog *rig.Blog, receiver *rig.Receiver, automations ...string) string {
	return manual + fmt.Sprintf("feeds: [{id: blog, url: %q}]\naccounts: [%s]\nautomations: [%s]\n", blog.URL, receiver.Account("hook"), strings.Join(automations, ","))
}

func watch(t rig.T, automations ...string) (*rig.Blog, *rig.Receiver, *rig.Feedwire) {
	blog, receiver := rig.NewBlog(t), rig.NewReceiver(t)
	feedwire := rig.Serve(t, oneBlog(blog, receiver, automations...))
	feedwire.Sync()
	return blog, receiver, feedwire
}

const everything = "{id: all, feeds: [blog], accounts: [hook]}"

func allChange(t rig.T, size int, timed func(func())) {
	blog, _, feedwire := watch(t)
	titles := lines(size, "Post %d")
	blog.Publish(titles...)
	feedwire.Sync()
	for _, title := range titles {
		blog.Retitle(title, title+", mended")
	}
	timed(func() {
		if result := feedwire.Sync(); result.Updated != size {
			t.Fatalf("sync = %+v", result)
		}
	})
}

func longHistory(t rig.T, size int, timed func(func())) {
	blog := rig.NewBlog(t)
	blog.Window = 100
	feedwire := rig.Serve(t, oneBlog(blog, rig.NewReceiver(t)))
	for titles := range slices.Chunk(lines(size, "Post %d"), blog.Window) {
		blog.Publish(titles...)
		feedwire.Sync()
	}
	timed(func() {
		for _, title := range lines(100, "Late %d") {
			blog.Publish(title)
			feedwire.Sync()
		}
	})
}

func manyAutomations(t rig.T, size int, timed func(func())) {
	blog, receiver, feedwire := watch(t, lines(size, `{id: a%d, feeds: ["*"], accounts: [hook], filter: 'title == "Post %[1]d"'}`)...)
	blog.Publish(lines(100, "Post %d")...)
	timed(func() {
		feedwire.Sync()
		receiver.Await(100)
	})
}

func longOutbox(t rig.T, size int, timed func(func())) {
	blog, receiver, feedwire := watch(t, everything)
	receiver.Intercept(func(w http.ResponseWriter, _ rig.Delivery) bool {
		w.WriteHeader(http.StatusServiceUnavailable)
		return true
	})
	blog.Publish(lines(size, "Post %d")...)
	feedwire.Sync()
	feedwire.Stop()
	timed(func() {
		feedwire.Start()
		feedwire.MustRun("posts", "--state", "waiting")
	})
	if waiting := feedwire.FeedStatus("blog").Waiting; waiting != size {
		t.Fatalf("%d posts are waiting", waiting)
	}
}

func armTriggers(t rig.T, size int, timed func(func())) {
	blog, _, feedwire := watch(t, "{id: later, feeds: [blog], accounts: [hook], when: {after: 7d}}")
	blog.Publish(lines(size, "Post %d")...)
	timed(func() {
		feedwire.Sync()
		feedwire.Stop()
		feedwire.Start()
	})
}

func separateProcesses(t rig.T, size int, timed func(func())) {
	blog, receiver, natsURL := rig.NewBlog(t), rig.NewReceiver(t), rig.NewNATS(t)
	console := rig.Join(t, natsURL, "console", oneBlog(blog, receiver, everything))
	console.Start()
	for _, name := range []string{"poller", "websub", "differ", "publisher", "composer"} {
		rig.Join(t, natsURL, name, "").Start()
	}
	console.Sync()
	blog.Publish(lines(size, "Post %d")...)
	timed(func() {
		console.Sync()
		receiver.Await(size)
	})
}
