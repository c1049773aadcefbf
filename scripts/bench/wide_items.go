package main

import (
	"bufio"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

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

func composeOutput(t rig.T, size int, timed func(func())) {
	blog, _, feedwire := watch(t)
	blog.Publish(lines(size, "Post %d")...)
	timed(func() {
		feedwire.Put("/outputs/all", `{"feeds": ["blog"], "limit": 10000}`)
		feedwire.Sync()
		expectCount(t, feedwire.Get("/out/all.xml"), "<item>", size)
	})
}

func withEvents(t rig.T, count int) *rig.Feedwire {
	blog, _, feedwire := watch(t)
	blog.Publish(lines(count, "Post %d")...)
	feedwire.Sync()
	return feedwire
}

func replayOverNATS(t rig.T, size int, timed func(func())) {
	feedwire := withEvents(t, size)
	timed(func() { feedwire.Items(size) })
}

func replayWithTail(t rig.T, size int, timed func(func())) {
	tail := withEvents(t, size).Command("tail", "--replay")
	out, err := tail.StdoutPipe()
	rig.Must(t, err)
	timed(func() {
		rig.Must(t, tail.Start())
		t.Cleanup(func() { _, _ = tail.Process.Kill(), tail.Wait() })
		for printed, left := bufio.NewScanner(out), size; left > 0; left-- {
			if !printed.Scan() {
				t.Fatalf("tail ended %d events early", left)
			}
		}
	})
}
