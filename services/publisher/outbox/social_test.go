package outbox

import (
	"fmt"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/event"
)

func TestUpdates(t *testing.T) {
	w := newWorld(t, `"max_per_check": 1`)
	w.check(event.New, "A", "B", "C")
	w.check(event.Updated, "C 2", "A 2", "Baseline 2")
	w.quietCheck()
	w.expect("post A", "edit A 2", "post B", "post C 2")
	w.expectJournal("Baseline", "skipped", "no post")

	w.check(event.Updated, "A 2")
	w.expect()
	w.expectJournal("A", "unchanged", "")

	w.answer = func(Job, event.Event) error { return ErrUnsupported }
	w.check(event.Updated, "B 2")
	w.expectJournal("B", "skipped", "cannot edit")
	w.expectPost("B", calls.Posted, "")
}

func TestWhatHappensDuringASendFollowsIt(t *testing.T) {
	w := newWorld(t, `"remove_deleted": true`)
	w.stall = true
	w.check(event.New, "A")
	w.check(event.Updated, "A 2")
	w.unstall()
	w.stall = true
	w.check(event.New, "B")
	w.check(event.Deleted, "B")
	w.unstall()
	w.expect("post A", "edit A 2", "post B", "delete B")
	w.expectPost("B", calls.Trashed, "removed from the network")
}

func TestDeletionsAndRevivals(t *testing.T) {
	w := newWorld(t, `"max_per_check": 1`)
	w.check(event.New, "A", "B", "C")
	w.check(event.Deleted, "A", "C")
	w.wait(day)
	w.expect("post A", "post B")
	w.expectPost("A", calls.Trashed, "stays on the network")
	w.expectPost("C", calls.Cancelled, "before it was posted")
	w.check(event.New, "C")
	w.expect("post C")
}

func TestTheSwitchesForUpdatesAndDeletions(t *testing.T) {
	w := newWorld(t, `"events": ["new"], "remove_deleted": true`)
	w.check(event.New, "A")
	w.check(event.Updated, "A 2")
	w.check(event.Deleted, "A 2")
	w.expect("post A")
	w.expectPost("A", calls.Posted, "")
}

func TestRetentionForgetsOnlyWhatIsSettled(t *testing.T) {
	w := newWorld(t, "")
	w.check(event.New, series("P%d", 1, 1000)...)
	w.wait(day)
	w.answer = refuse("Bad")
	w.check(event.New, "Bad")
	w.wait(300 * day)
	w.sweep()
	w.expectPost("P1", calls.Posted, "")
	w.wait(100 * day)
	w.sweep()
	w.sweep()
	w.expectPost("Bad", calls.Failed, "")
	for _, prefix := range []string{postPrefix, eventPrefix, statePrefix, ledgerPrefix, articlePrefix} {
		keys := 0
		w.store.Begin().Scan(prefix, "", func(string, []byte) bool { keys++; return true })
		if keys > 1 {
			t.Errorf("%d keys are left under %s", keys, prefix)
		}
	}
}

func TestAPagesChangeIsANewPost(t *testing.T) {
	w := newWorld(t, `"max_age": "1d"`, `"id": "b"`)
	change := func(title string) {
		changes := w.changes("blog", event.Updated)
		w.events++
		data := event.Data{Feed: changes.Feed, Item: w.dated(title, 100*day), Diff: "-9\n+12"}
		changes.Events = []bus.Change{{Kind: event.Updated, JSON: event.Make(fmt.Sprint("e", w.events), event.Updated, w.now, data).JSON()}}
		w.take(changes)
	}
	change("Pricing")
	change("Pricing")
	w.expect("post Pricing", "post Pricing")
	w.expectJournal("Pricing", "skipped", "the same article")
}

func TestADeletionStopsAPostThatIsInDoubt(t *testing.T) {
	for name, interrupt := range map[string]func(*world){
		"by an outage": func(w *world) {
			w.answer = answerWith("A", &network.UnknownError{Err: errNo})
			w.check(event.New, "A")
			w.check(event.Deleted, "A")
			w.answer = nil
		},
		"by a crash": func(w *world) {
			w.stall = true
			w.check(event.New, "A")
			w.check(event.Deleted, "A")
			w.stall = false
			w.restart()
		},
	} {
		t.Run(name, func(t *testing.T) {
			// Resuming would make the post if it is missing.
			w := newWorld(t, "")
			interrupt(w)
			w.wait(time.Hour)
			w.expect()
			w.expectPost("A", calls.Trashed, "may be on the network")

			w = newWorld(t, `"remove_deleted": true`)
			interrupt(w)
			w.wait(time.Hour)
			w.expect("resume A", "delete A")
		})
	}
}

func TestAPostThatIsNotOutFollowsItsItemWhateverEventsSays(t *testing.T) {
	during := func(kind event.Kind, answer error) *world {
		w := newWorld(t, `"events": ["new"], "remove_deleted": true`)
		w.stall, w.answer = true, answerWith("A", answer)
		w.check(event.New, "A")
		w.check(kind, "A 2")
		w.unstall()
		w.answer = nil
		w.wait(time.Hour)
		return w
	}
	during(event.Deleted, &network.RetryError{Err: errNo}).expect()
	during(event.Updated, &network.RetryError{Err: errNo}).expect("post A 2")
	during(event.Deleted, nil).expect("post A")
	during(event.Updated, nil).expect("post A")
}

func TestASkippedRevivalDoesNotCutThePostOffFromItsItem(t *testing.T) {
	w := newWorld(t, `"events": ["new", "updated"]`)
	w.check(event.New, "A")
	w.check(event.Deleted, "A")
	w.check(event.New, "A")
	w.check(event.Updated, "A 2")
	w.expect("post A", "edit A 2")

	w.wait(keepUnsent + day)
	w.sweep()
	w.check(event.Updated, "A 3")
	w.expect("edit A 3")
}

func TestForgettingAPostKeepsTheItemsOthersTogether(t *testing.T) {
	w := newWorld(t, `"when": {"after": "1h", "window": "5d", "lock": "2d"}, "remove_deleted": true`)
	w.check(event.New, "A")
	w.wait(day)
	w.answer = refuse("A")
	w.wait(2 * day)
	w.answer = nil
	w.operate(Step.Discard, w.expectPost("A", calls.Failed, ""))
	w.wait(keepUnsent + day)
	w.sweep()
	w.check(event.Deleted, "A")
	w.expect("post A", "post A", "delete A", "delete A")
}

func TestARetitledArticleIsStillADuplicate(t *testing.T) {
	w := newWorld(t, `"feeds": ["blog", "mirror"]`)
	w.check(event.New, "A")
	w.check(event.Updated, "A mended")
	copied := w.item("A mended")
	copied.ID = "Copy"
	w.take(w.changes("mirror", event.New, copied))
	w.expect("post A", "edit A mended")
}
