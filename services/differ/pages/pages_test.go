package pages

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/page"
	"github.com/feedwire/feedwire/shared/store"
)

var start = time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)

func version(key, text string) bus.PageVersion {
	return bus.PageVersion{Key: key, Page: page.Page{Title: key, Text: text, Hash: xxh3.HashString(text)}}
}

func TestThePagesLifeAndItsRepeats(t *testing.T) {
	tx, ids := new(store.Memory).Begin(), map[string]bool{}
	for i, step := range []struct {
		minute  time.Duration
		version bus.PageVersion
		want    event.Kind
	}{
		{0, version("/", "one"), ""},
		{1, version("/", "two"), event.Updated},
		{2, version("/", "one"), event.Updated},
		{1, version("/", "two"), ""}, // The queue gives documents again after a crash.
		{2, version("/", "one"), ""},
		{3, version("/", "two"), event.Updated},
		{4, bus.PageVersion{Key: "/", Gone: true}, event.Deleted},
		{4, bus.PageVersion{Key: "/", Gone: true}, ""},
		{5, version("/", "two"), ""}, // This may be a stale copy.
		{64, version("/", "two"), event.New},
		{65, bus.PageVersion{Key: "/late", Old: true}, ""},
		{66, version("/late", "at last"), ""},
		{67, bus.PageVersion{Key: "/never", Gone: true}, ""},
		{68, version("/never", "after all"), event.New},
	} {
		result, _ := Diff(tx, "site", &bus.Pages{Versions: []bus.PageVersion{step.version}, Complete: true}, start.Add(step.minute*time.Minute))
		var got event.Kind
		for _, change := range result.Changes {
			if got = change.Kind; ids[change.ID] {
				t.Errorf("step %d repeats an event's id", i)
			}
			ids[change.ID] = true
		}
		if got != step.want || tx.Err() != nil {
			t.Fatalf("step %d gives %q and %v, want %q", i, got, tx.Err(), step.want)
		}
	}
}

func TestKnownPagesComeInParts(t *testing.T) {
	tx, all := new(store.Memory).Begin(), &bus.Pages{}
	for i := range 900 {
		all.Versions = append(all.Versions, version(fmt.Sprintf("/%01000d", i), "text"))
	}
	Diff(tx, "site", all, start)
	site := &catalog.Feed{ID: "site"}
	first := Known(tx, site, "")
	if rest := Known(tx, site, first.Next); len(rest.Pages) == 0 || len(first.Pages)+len(rest.Pages) != 900 || rest.Next != "" || first.Walked {
		t.Errorf("the parts have %d and %d pages", len(first.Pages), len(rest.Pages))
	}
}

func TestADiffIsShortAndShowsTheEdit(t *testing.T) {
	paragraph := strings.Repeat("This sentence stays. ", 50)
	if diff := shortDiff(paragraph+"It costs 9. "+paragraph, paragraph+"It costs 12. "+paragraph); len(diff) > 120 || !strings.Contains(diff, "\n-It costs 9.\n+It costs 12.\n") {
		t.Errorf("the diff is\n%s", diff)
	}
	if diff := shortDiff(strings.Repeat("old", 100_000), strings.Repeat("né", 100_000)); len(diff) > maxDiff+len("\n…") || !strings.HasSuffix(diff, "…") {
		t.Errorf("the diff has %d bytes", len(diff))
	}
}
