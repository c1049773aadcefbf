package changes_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

// With -v, this lists the merges that had no guid or link to go by, and the repeated titles.
func TestRealHistories(t *testing.T) {
	const root = "../../../../shared/data/histories"
	if _, err := os.Stat(root); err != nil {
		t.Skip("the captures are not part of the repository")
	}
	for _, first := range glob(t, root+"/*") {
		files, _ := filepath.Glob(first + "/2*")
		if len(files) == 0 {
			continue
		}
		t.Run(filepath.Base(first), func(t *testing.T) {
			w, links, titles, last := watch(t), map[string]bool{}, map[string]string{}, map[string]changes.Decision{}
			for _, file := range files {
				body := read(t, file)
				if _, err := feed.Parse(body, source); err != nil {
					continue
				}
				var err error
				w.now, err = time.Parse("20060102T150405Z", strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
				w.must(err)
				for _, d := range w.pollBody(body).Decisions {
					switch {
					case d.Kind == event.New && links[d.URL]:
						t.Errorf("announced again: %q %s", d.Title, d.URL)
					case d.Kind == event.New && titles[d.Title] != "":
						t.Logf("kept apart: %q %s %s", d.Title, d.URL, titles[d.Title])
					case d.Match != "" && d.Match != changes.ByGUID && !links[d.URL]:
						t.Logf("%s: %q %s was %q %s", d.Match, d.Title, d.URL, last[d.ItemID].Title, last[d.ItemID].URL)
					}
					links[d.URL], titles[d.Title], last[d.ItemID] = true, d.URL, d
				}
			}
		})
	}
}
