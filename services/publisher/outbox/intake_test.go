package outbox

import (
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

const toHook = `"accounts": ["hook"]`

func TestAnAutomationIgnoresWhatWasFetchedBeforeIt(t *testing.T) {
	w := newWorld(t)
	earlier := w.changes("blog", event.New, w.item("Early"))
	w.wait(time.Second)
	w.automate("")
	w.take(earlier)
	w.check(event.New, "Late")
	w.expect("post Late")
	w.expectJournal("Late", "posted", "https://social.example/Late")
}

func TestImport(t *testing.T) {
	for accounts, sent := range map[string]string{`"accounts": ["toots"]`: "post ", toHook: "hook new "} {
		w := newWorld(t, accounts+`, "import": "30d"`)
		w.check(event.New, "Pushed")
		existing := []feed.Item{
			w.dated("Future", -2*day), w.item("Pushed"), w.dated("Newer", day), w.dated("Older", 29*day),
			w.dated("Ancient", 31*day), {ID: "Undated", Title: "Undated"},
		}
		w.whole(existing...)
		w.expect(sent+"Pushed", sent+"Older", sent+"Newer")
		w.restart()
		w.whole(existing...)
		w.expect()
	}
}

func TestFilter(t *testing.T) {
	w := newWorld(t, `"filter": "title contains 'Go' && categories[0] == 'code'"`)
	good := w.item("Go")
	good.Categories = []string{"code"}
	w.take(w.changes("blog", event.New, w.item("Rust"), w.item("Gophers"), good))
	w.expect("post Go")
	w.expectJournal("Rust", "filtered", "does not match")
	w.operate(Step.Retry, w.expectPost("Gophers", calls.Skipped, "the filter failed"))
	w.expect("post Gophers")
}

func TestMaxAge(t *testing.T) {
	w := newWorld(t, "", `"id": "b", `+toHook)
	w.check(event.New)
	w.wait(30 * day) // Our downtime makes nothing old.
	changes := w.changes("blog", event.New, w.dated("Archive", 45*day), w.dated("Revived", 45*day), w.dated("Missed", 43*day), feed.Item{ID: "Undated", Title: "Undated"})
	changes.Events[1].Revived = true
	w.take(changes)
	w.expect("hook new Archive", "post Revived", "hook new Revived", "post Missed", "hook new Missed", "post Undated", "hook new Undated")
	w.operate(Step.Retry, w.expectPost("Archive", calls.Skipped, "max_age (14d)"))
	w.expect("post Archive")
}

func TestTheSameArticleGoesToASocialAccountOnceAWeek(t *testing.T) {
	w := newWorld(t, `"feeds": ["blog", "mirror"]`, `"id": "b"`)
	w.check(event.New, "Story")
	w.expect("post Story")
	copied := w.item("Story")
	copied.ID, copied.URL = "Copy", "http://www.blog.example/Story/?utm_source=mirror"
	w.take(w.changes("mirror", event.New, copied))
	w.expect()
	w.expectPost("Copy", calls.Skipped, "the same article")

	// One feed's own recurring item is no duplicate.
	alert := w.item("Story")
	alert.ID = "Again"
	w.take(w.changes("blog", event.New, alert))
	w.expect("post Story")
	w.wait(8 * day)
	copied.ID = "Later"
	w.take(w.changes("mirror", event.New, copied))
	w.expect("post Story")
}

func TestAWebhookGetsEverySelectedEventAsItIs(t *testing.T) {
	w := newWorld(t, toHook+`, "feeds": ["blog", "mirror"]`)
	w.stall = true
	w.check(event.Updated, "Baseline")
	w.check(event.New, "A")
	w.check(event.Updated, "A 2")
	w.check(event.Deleted, "A 2")
	w.unstall()
	w.take(w.changes("mirror", event.New, w.item("A")))
	w.expect("hook updated Baseline", "hook new A", "hook updated A 2", "hook deleted A 2", "hook new A")

	w.automate(toHook + `, "events": ["new", "deleted"], "filter": "'go' in categories"`)
	tagged := w.item("Tagged")
	tagged.Categories = []string{"go"}
	w.take(w.changes("blog", event.New, tagged, w.item("Plain")))
	w.take(w.changes("blog", event.Updated, tagged))
	w.check(event.Deleted, "Tagged", "Plain")
	w.expect("hook new Tagged", "hook deleted Tagged")
}

func TestAFeedThatJoinsLaterImportsOnlyTheWindow(t *testing.T) {
	for name, join := range map[string]func(*world){
		"the feed is saved":        func(w *world) { w.feedsSaved = map[string]time.Time{"blog": w.now} },
		"the automation is edited": func(w *world) { w.automate(`"import": "7d"`) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, `"import": "7d"`)
			w.wait(300 * day)
			join(w)
			w.wait(3 * day) // Our downtime takes nothing from the window.
			w.whole(w.dated("Recent", 9*day), w.dated("Old", 100*day))
			w.expect("post Recent")
		})
	}
}

func TestAutomationsThatShareAnAccountKeepTheFeedsOrder(t *testing.T) {
	for accounts, sent := range map[string]string{`"accounts": ["toots"]`: "post P%d", toHook: "hook new P%d"} {
		w := newWorld(t,
			accounts+`, "import": "7d", "filter": "title matches '[246]'"`,
			accounts+`, "import": "7d", "filter": "title matches '[135]'", "id": "b"`)
		w.whole(w.dated("P3", day), w.dated("P2", 2*day), w.dated("P1", 3*day))
		w.expect(series(sent, 1, 3)...)
		w.check(event.New, "P4", "P5", "P6")
		w.expect(series(sent, 4, 6)...)
	}
}
