package admin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/feedwire/feedwire/shared/catalog"
)

func TestTheIndexFindsWhatAScanFinds(t *testing.T) {
	var feeds []catalog.Entry
	for i := range 10 * blockSize {
		feeds = append(feeds, &catalog.Feed{ID: fmt.Sprintf("f%04d", i), URL: fmt.Sprintf("https://Blog%d.example/%x", i*7, i*i)})
	}
	index := newFeedIndex(slices.Values(feeds))
	rapid.Check(t, func(t *rapid.T) {
		whole := searchable(rapid.SampledFrom(index.all).Draw(t, "feed"))
		start := rapid.IntRange(0, len(whole)).Draw(t, "start")
		text := whole[start:rapid.IntRange(start, len(whole)).Draw(t, "end")]
		after := rapid.SampledFrom(index.all).Draw(t, "after").ID[:rapid.IntRange(0, 5).Draw(t, "length")]

		lacksText := func(f *catalog.Feed) bool { return !strings.Contains(searchable(f), text) }
		want := slices.DeleteFunc(slices.Clone(index.all), func(f *catalog.Feed) bool { return f.ID <= after || lacksText(f) })
		if got := slices.DeleteFunc(slices.Collect(index.mayContain(text, after)), lacksText); !slices.Equal(got, want) {
			t.Fatalf("found %d feeds with %q after %q, want %d", len(got), text, after, len(want))
		}
	})
	if looked := len(slices.Collect(index.mayContain("nowhere", ""))); looked > 0 {
		t.Errorf("a text that no feed has leaves %d to look at", looked)
	}
}
