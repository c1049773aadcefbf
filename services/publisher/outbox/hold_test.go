package outbox

import (
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
)

func TestTheCapReleasesWithEachCheckOrAfterScheduleMin(t *testing.T) {
	w := newWorld(t, "")
	w.check(event.New, series("P%d", 1, 65)...)
	w.expect(series("post P%d", 1, 20)...)
	w.expectPost("P21", calls.Waiting, "max_per_check is 20")
	w.quietCheck()
	w.expect(series("post P%d", 21, 40)...)

	w.wait(14 * time.Minute)
	w.restart()
	if w.expect(); w.outbox.Waiting("blog") != 25 {
		t.Fatalf("%d are waiting", w.outbox.Waiting("blog"))
	}
	w.wait(61 * time.Second)
	w.expect(series("post P%d", 41, 60)...)
	w.check(event.New, series("P%d", 66, 85)...)
	w.expect(series("post P%d", 61, 80)...)
	w.wait(time.Hour)
	if w.expect(series("post P%d", 81, 85)...); w.outbox.Holding() || !w.outbox.NextWake().IsZero() {
		t.Error("the outbox is not at rest")
	}
}

func TestABurstArrivesWholeAndInOrder(t *testing.T) {
	for _, fields := range []string{"", `"max_per_check": 0`} {
		w := newWorld(t, fields)
		w.check(event.New, series("P%d", 1, 5000)...)
		w.wait(3 * day)
		w.expect(series("post P%d", 1, 5000)...)
	}
}

func TestSpacingPacesPostsButNotEdits(t *testing.T) {
	w := newWorld(t, `"feeds": ["blog", "mirror"]`)
	w.changeToots(func(a *catalog.Account) { a.Spacing = catalog.Duration(5 * time.Minute) })
	w.check(event.New, "A", "B")
	w.take(w.changes("mirror", event.New, w.item("C")))
	w.check(event.Updated, "A 2")
	w.expect("post A", "edit A 2")
	w.expectJournal("B", "waiting", "once in 5m")
	w.wait(4 * time.Minute)
	w.restart()
	w.expect()
	w.wait(61 * time.Second)
	w.expect("post B")
	w.wait(5 * time.Minute)
	w.expect("post C")
}

func TestDisablingAndEnabling(t *testing.T) {
	w := newWorld(t, "")
	w.changeToots(func(a *catalog.Account) { a.Disabled = true })
	w.check(event.New, "Queued")
	w.automate(`"disabled": true`)
	w.check(event.New, "Ignored")
	w.changeToots(func(a *catalog.Account) { a.Disabled = false })
	w.quietCheck()
	w.wait(day)
	w.expect()
	w.expectJournal("Ignored", "skipped", "disabled")
	w.automate("")
	w.wait(time.Second)
	w.expect("post Queued")
}

func TestRemovingAnAutomationSkipsItsWaitingPosts(t *testing.T) {
	w := newWorld(t, `"max_per_check": 1`)
	w.check(event.New, "A", "B")
	w.automations = nil
	w.step(Step.Reconsider)
	w.expect("post A")
	w.operate(Step.Retry, w.expectPost("B", calls.Skipped, "automation was removed"))
	w.expect("post B")
}

func TestAWebhooksQueueDoesNotGoToASocialAccountThatTakesItsName(t *testing.T) {
	w := newWorld(t, "")
	w.changeToots(func(a *catalog.Account) { a.Type, a.Disabled = "webhook", true })
	w.check(event.Deleted, "A")
	w.changeToots(func(a *catalog.Account) { a.Type, a.Disabled = "social", false })
	w.expect()
	w.expectPost("A", calls.Skipped, "another type")
}

func TestAWebhooksPostRetriedOnASocialAccountIsNotRepeated(t *testing.T) {
	w := newWorld(t, "")
	w.changeToots(func(a *catalog.Account) { a.Type, a.Disabled = "webhook", true })
	w.check(event.New, "A")
	w.changeToots(func(a *catalog.Account) { a.Type, a.Disabled = "social", false })
	w.stall = true
	w.operate(Step.Retry, w.expectPost("A", calls.Skipped, "another type"))
	w.stall = false
	w.restart()
	w.expect("resume A")
}

func TestOneNetworksPostsAreNotTakenToAnother(t *testing.T) {
	w := newWorld(t, `"remove_deleted": true`)
	w.check(event.New, "Edited", "Deleted")
	w.stall = true
	w.check(event.New, "Doubtful")
	w.stall = false
	w.changeToots(func(a *catalog.Account) { a.Type = "another" })
	w.restart()
	w.check(event.Updated, "Edited 2")
	w.check(event.Deleted, "Deleted")
	w.operate(Step.Retry, w.expectPost("Deleted", calls.Skipped, "another type"))
	w.expect("post Edited", "post Deleted")
	w.operate(Step.Retry, w.expectPost("Doubtful", calls.Unsure, "another type"))
	w.check(event.Updated, "Doubtful 2")
	w.expect("post Doubtful", "edit Doubtful 2")
}

func TestARetryOverridesADisabledAutomationOnlyOnce(t *testing.T) {
	w := newWorld(t, "")
	w.answer = refuse("A")
	w.check(event.New, "A")
	w.answer = nil
	w.automate(`"disabled": true`)
	w.operate(Step.Retry, w.expectPost("A", calls.Failed, ""))
	w.check(event.Updated, "A 2")
	w.expect("post A")
	w.automate("")
	w.wait(time.Second)
	w.expect("edit A 2")
}
