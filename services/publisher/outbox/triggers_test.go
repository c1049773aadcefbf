package outbox

import (
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

func TestATriggerFiresOnceInsideItsWindow(t *testing.T) {
	w := newWorld(t, `"when": {"after": "7d"}`, `"id": "b", "accounts": ["hook"], "when": {"before": "7d"}`)
	items := []feed.Item{
		w.dated("Past", 8*day+time.Hour), w.dated("Inside", 7*day+time.Hour), w.dated("Soon", 6*day),
		w.dated("Near", -5*day), w.dated("Ahead", -6*day-time.Hour), {ID: "Undated"},
	}
	w.whole(items...)
	w.expect("hook triggered Ahead", "post Inside")
	w.check(event.New, "Fresh")
	w.restart()
	w.whole(items...)
	w.wait(23 * time.Hour)
	w.expect()
	w.wait(6*day + 2*time.Hour)
	w.expect("post Soon", "post Fresh")
}

func TestATriggerDoesNotFireAfterDowntime(t *testing.T) {
	w := newWorld(t, `"when": {"after": "1d", "window": "1h"}`)
	w.check(event.New, "A")
	w.now = w.now.Add(26 * time.Hour)
	w.restart()
	w.expect()
	w.expectJournal("A", "skipped", "window has closed")
}

func TestAChangedDateMovesATriggerAndADeletionCancelsIt(t *testing.T) {
	w := newWorld(t, `"when": {"before": "1h", "date": "extensions.ev.start"}`)
	starting := func(title string, in time.Duration) feed.Item {
		item := w.item(title)
		item.Extensions = feed.Extensions{"ev": {"start": w.now.Add(in).Format(time.RFC3339)}}
		return item
	}
	w.whole(starting("Moved", day), starting("Cancelled", day), w.item("Plain"))
	undatedEdit := w.changes("blog", event.Deleted, w.item("Cancelled"))
	undatedEdit.Existing = []feed.Item{starting("Moved", 3*day)}
	w.take(undatedEdit)
	w.wait(3*day - 61*time.Minute)
	w.expect()
	w.wait(2 * time.Minute)
	w.expect("post Moved")
	w.take(w.changes("blog", event.Updated, starting("Moved again", 2*day)))
	w.wait(10 * day)
	w.expect("edit Moved again")
}

func TestALockThatEndsInsideTheWindow(t *testing.T) {
	w := newWorld(t, `"when": {"after": "1h", "date": "seen", "window": "5d", "lock": "2d"}`, `"id": "b"`)
	w.check(event.New, "A")
	w.expect("post A")
	w.wait(30 * day)
	w.expect("post A", "post A", "post A")
}

func TestEditingATriggerMovesIt(t *testing.T) {
	w := newWorld(t, `"when": {"after": "1d"}`)
	w.check(event.New, "A")
	w.automate(`"when": {"after": "3d"}`)
	w.wait(2 * day)
	w.expect()
	w.wait(2 * day)
	w.expect("post A")
}

func TestManyTriggersAtOnceKeepToTheCap(t *testing.T) {
	w := newWorld(t, `"when": {"after": "1d"}`)
	var items []feed.Item
	for i, title := range series("P%d", 1, 1200) {
		items = append(items, w.dated(title, day+time.Hour-time.Duration(i)*time.Second))
	}
	w.whole(items...)
	w.wait(time.Second)
	w.expect(series("post P%d", 1, 20)...)
	w.wait(day)
	w.expect(series("post P%d", 21, 1200)...)
}

func TestEditingATriggerMovesThoseOfItemsThatHaveLeftTheFeed(t *testing.T) {
	w := newWorld(t, `"when": {"after": "30d"}`)
	w.check(event.New, "Gone")
	w.automate(`"when": {"after": "3d"}`)
	w.whole()
	w.wait(4 * day)
	w.expect("post Gone")
	w.wait(30 * day)
	w.expect()
}

func TestADeletionReachesEveryPostOfItsItem(t *testing.T) {
	w := newWorld(t, `"when": {"after": "1h", "window": "5d", "lock": "2d"}, "remove_deleted": true`)
	w.check(event.New, "A")
	w.wait(day)
	w.changeToots(func(a *catalog.Account) { a.Disabled = true })
	w.wait(4 * day)
	w.check(event.Deleted, "A")
	w.changeToots(func(a *catalog.Account) { a.Disabled = false })
	w.expect("post A", "delete A")
}

func TestACheckWithEventsReleasesTriggeredPosts(t *testing.T) {
	w := newWorld(t, `"when": {"after": "1d"}, "max_per_check": 1`)
	w.whole(w.dated("A", day+2*time.Hour), w.dated("B", day+time.Hour), w.dated("C", day+time.Minute))
	w.check(event.New, "Fresh")
	w.expect("post A", "post B")
}

func TestATriggerPostsAnArticleOfTwoFeedsOnce(t *testing.T) {
	w := newWorld(t, `"feeds": ["blog", "mirror"], "when": {"after": "1d"}`, `"id": "b"`)
	w.check(event.New, "Story")
	copied := w.item("Story")
	copied.ID = "Copy"
	w.take(w.changes("mirror", event.New, copied))
	w.expect("post Story")
	w.wait(3 * day)
	w.expect("post Story")
	w.expectPost("Copy", calls.Skipped, "the same article")
}

func TestTriggersOfOneInstantAllFireOnce(t *testing.T) {
	w := newWorld(t, toHook+`, "when": {"after": "1d"}`)
	w.check(event.New, series("P%04d", 1, 2*firedPerStep+1)...)
	w.wait(3 * day)
	w.expect(series("hook triggered P%04d", 1, 2*firedPerStep+1)...)
}
