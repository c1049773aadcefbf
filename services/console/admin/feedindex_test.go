package admin

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/feedwire/feedwire/shared/catalog"
)

func numberedFeed(n int) *catalog.Feed {
	return &catalog.Feed{ID: fmt.Sprintf("blog-%06d", n), URL: fmt.Sprintf("https://Blog%d.example/%x/feed.xml", n*7, uint32(n)*2654435761)}
}

func TestTheIndexFindsWhatAScanFindsAfterEveryChange(t *testing.T) {
	const most = 3 * maxBlock
	rapid.Check(t, func(t *rapid.T) {
		index, feeds := &feedIndex{lists: map[feedGroup]*feedList{}}, map[string]catalog.Entry{}
		for range 6 {
			project, paused := rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "project"), rapid.Bool().Draw(t, "paused")
			first, removing := rapid.IntRange(0, most).Draw(t, "first"), rapid.IntRange(0, 2).Draw(t, "action") == 0
			for n := range most - rapid.IntRange(0, most).Draw(t, "untouched") {
				f := numberedFeed((first + n) % most)
				if f.Project, f.Paused = project, paused; removing {
					index.change(feeds[f.ID], nil)
					delete(feeds, f.ID)
				} else {
					index.change(feeds[f.ID], f)
					feeds[f.ID] = f
				}
			}

			whole := searchable(numberedFeed(rapid.IntRange(0, most).Draw(t, "sought")))
			start := rapid.IntRange(0, len(whole)).Draw(t, "start")
			text := whole[start:rapid.IntRange(start, len(whole)).Draw(t, "end")]
			after := numberedFeed(rapid.IntRange(0, most).Draw(t, "after")).ID[:rapid.IntRange(0, 11).Draw(t, "length")]
			lacksText := func(f *catalog.Feed) bool { return !strings.Contains(searchable(f), text) }
			for _, group := range []feedGroup{{}, {project: "a"}, {paused: true}} {
				var want []*catalog.Feed
				for _, id := range slices.Sorted(maps.Keys(feeds)) {
					if f, groups := groupsOf(feeds[id]); id > after && !lacksText(f) && slices.Contains(groups, group) {
						want = append(want, f)
					}
				}
				if got := slices.DeleteFunc(slices.Collect(index.feeds(group, text, after)), lacksText); !slices.Equal(got, want) {
					t.Fatalf("found %d feeds of %+v with %q after %q, want %d", len(got), group, text, after, len(want))
				}
			}
		}
	})
}

func TestTheIndexIsSmallAndSparesASearchMostFeeds(t *testing.T) {
	feeds := map[int]*catalog.Feed{}
	for n := range 20_000 {
		feeds[n] = numberedFeed(n)
	}
	perFeed := func() int {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc) / len(feeds)
	}
	index, before := &feedIndex{lists: map[feedGroup]*feedList{}}, perFeed()
	for _, f := range feeds {
		index.change(nil, f)
	}
	listed := perFeed() - before
	if looked := len(slices.Collect(index.feeds(feedGroup{}, "nowhere", ""))); looked > len(feeds)/50 {
		t.Errorf("a text that no feed has leaves %d to look at", looked)
	}
	searched := perFeed() - before
	if t.Logf("a feed takes %d bytes, and %d after a search", listed, searched); searched > 40 {
		t.Error("that is too much for a million")
	}
	runtime.KeepAlive(index)
}
