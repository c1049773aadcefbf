package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// manyFeeds are never fetched.
func manyFeeds(count int) string {
	return manual + "feeds:\n" + strings.Join(lines(count, "  - {id: f%d, url: \"http://127.0.0.1:9/%[1]d\"}\n"), "")
}

func validateFile(t rig.T, size int, timed func(func())) {
	feedwire := rig.New(t, manyFeeds(size))
	timed(func() { feedwire.MustRun("validate") })
}

func importOPML(t rig.T, size int, timed func(func())) {
	feedwire, file := rig.Serve(t, manual), filepath.Join(t.TempDir(), "feeds.opml")
	outlines := strings.Join(lines(size, `<outline text="Blog %d" xmlUrl="http://127.0.0.1:9/%[1]d"/>`), "\n")
	rig.Must(t, os.WriteFile(file, []byte(`<opml version="2.0"><body><outline text="News">`+outlines+`</outline></body></opml>`), 0o600))
	timed(func() { feedwire.MustRun("feeds", "import", file) })
	expectCount(t, feedwire.MustRun("feeds", "export"), "xmlUrl", size)
}

func listFeeds(t rig.T, size int, timed func(func())) {
	feedwire := rig.Serve(t, manyFeeds(size))
	timed(func() { expectCount(t, feedwire.MustRun("feeds", "list"), "pending", size) })
}

func browse(t rig.T, size int, timed func(func())) {
	feedwire := rig.Serve(t, manyFeeds(size))
	feedwire.Get("/feeds?q=first") // The first search makes an index.
	timed(func() {
		for i := range 25 {
			for _, path := range []string{"/", "/feeds", fmt.Sprint("/feeds?q=f", 997*i), fmt.Sprint("/feeds/f", i)} {
				feedwire.Get(path)
			}
		}
	})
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

// checkSamples checks each file of a folder as size feeds. Those that are no feeds fail, as they would anywhere.
func checkSamples(t rig.T, size int, timed func(func())) {
	site, config, count := rig.NewSite(t), []string{manual + "feeds:"}, 0
	rig.Must(t, filepath.WalkDir(*samples, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		body, err := os.ReadFile(path)
		count++
		site.Put(fmt.Sprint("/", count), string(body))
		config = append(config, lines(size, fmt.Sprintf(`  - {id: f%d-%%d, url: "%s/%[1]d"}`, count, site.URL))...)
		return err
	}))
	feedwire := rig.Serve(t, strings.Join(config, "\n"))
	timed(func() {
		result := feedwire.Sync()
		t.Logf("%d feeds, of which %d failed", result.Feeds, result.Failed)
	})
}

func walkSite(t rig.T, size int, timed func(func())) {
	site := rig.NewSite(t)
	site.Page("/", "Home", "/0")
	for i := range size {
		site.Page(fmt.Sprint("/", i), strings.Repeat(fmt.Sprint("Page ", i, ". "), 200), fmt.Sprint("/", min(2*i+1, size-1)), fmt.Sprint("/", min(2*i+2, size-1)))
	}
	feedwire := rig.Serve(t, manual+fmt.Sprintf("feeds: [{id: site, kind: site, url: %q, max_pages: 100000}]", site.URL))
	timed(func() {
		feedwire.Sync()
		feedwire.Refresh("site")
	})
	if pages := feedwire.FeedStatus("site").Items; pages != size+1 {
		t.Fatalf("found %d pages", pages)
	}
}
