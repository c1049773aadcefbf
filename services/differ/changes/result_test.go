package changes_test

import (
	"slices"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/differ/changes"
)

func TestWhatACheckReportsBesideEvents(t *testing.T) {
	w := watch(t)
	w.fast.Options.Existing = true
	items := posts(2, 1, only(1, func(it *item, _ int) { it.expires = start.Add(time.Hour) }))
	baseline := w.pollBody(document(items...))
	next, _ := changes.NextExpiry(w.fast.Store.Begin())
	if len(baseline.Existing) != 2 || len(baseline.Published) != 2 || baseline.Gap || !next.Equal(start.Add(time.Hour)) {
		t.Fatalf("baseline = %+v, next expiry %v", baseline, next)
	}

	items[0].text = "Edited without a date."
	edit := w.pollBody(document(append(posts(3, 3), items...)...))
	wantListed := []string{edit.Changes[0].Item.ID, baseline.Existing[0].ID, baseline.Existing[1].ID}
	if len(edit.Existing) != 1 || edit.Existing[0].Summary != items[0].text || !slices.Equal(edit.ListedIDs, wantListed) || edit.Gap {
		t.Errorf("after an undated edit: %+v", edit)
	}
	if !w.pollBody(document(posts(9, 8)...)).Gap {
		t.Error("a poll that shares no item is no gap")
	}
}

func TestAPushedTombstoneIsUndoneByAnHourOfUnchangedPolls(t *testing.T) {
	w, a := watch(t), article(1)
	w.poll(a)
	if result := w.push(tombstone{a.guid, start}); !result.Watch || len(result.Changes) != 1 {
		t.Fatalf("push = %+v", result)
	}
	w.wait(time.Hour)
	w.expect(w.poll(a), "new Post 1")
}
