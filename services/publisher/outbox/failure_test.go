package outbox

import (
	"errors"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
)

var errNo = errors.New("no")

func answerWith(title string, err error) func(Job, event.Event) error {
	return func(_ Job, e event.Event) error {
		if e.Data.Item.Title == title {
			return err
		}
		return nil
	}
}

func refuse(title string) func(Job, event.Event) error {
	return answerWith(title, &network.PermanentError{Err: errNo})
}

func TestRetriesGrowForThreeDaysAndHoldUpOnlyTheirFeed(t *testing.T) {
	w := newWorld(t, toHook+`, "feeds": ["blog", "mirror"]`)
	var tries []time.Time
	keys := map[string]bool{}
	w.answer = func(job Job, e event.Event) error {
		if e.Data.Item.Title != "A" {
			return nil
		}
		tries, keys[job.Key] = append(tries, w.now), true
		return &network.RetryError{Err: errNo}
	}
	w.check(event.New, "A", "B")
	w.take(w.changes("mirror", event.New, w.item("Other")))
	w.wait(day)
	w.restart()
	w.wait(2 * day)
	w.expect("hook new Other")
	w.wait(3 * time.Hour)
	w.expect("hook new B")
	for i := 2; i < len(tries); i++ {
		if gap, before := tries[i].Sub(tries[i-1]), tries[i-1].Sub(tries[i-2]); gap < before-time.Millisecond {
			t.Errorf("gap %d is %v, after %v", i, gap, before)
		}
	}
	if len(keys) != 1 || len(tries) > 60 {
		t.Errorf("%d tries under %d keys", len(tries), len(keys))
	}
	w.answer = nil
	w.operate(Step.Retry, w.expectPost("A", calls.Failed, "gave up"))
	w.expect("hook new A")
}

func TestARateLimitHoldsTheAccountForAsLongAsItSays(t *testing.T) {
	w := newWorld(t, `"feeds": ["blog", "mirror"], "accounts": ["toots"]`)
	w.answer = answerWith("A", &network.RetryError{Err: errNo, Limited: true, After: time.Hour})
	w.check(event.New, "A")
	w.answer = nil
	w.take(w.changes("mirror", event.New, w.item("B")))
	w.wait(59 * time.Minute)
	w.restart()
	w.expect()
	w.wait(2 * time.Minute)
	w.expect("post A", "post B")
}

func TestRejectedCredentialsPauseTheAccountAndKeepItsQueue(t *testing.T) {
	for _, mend := range []func(*world){
		func(w *world) { w.changeToots(func(*catalog.Account) {}) },
		func(w *world) { w.step(func(s Step) { s.Resume("toots") }) },
	} {
		w := newWorld(t, "")
		w.answer = answerWith("A", &network.AccountError{Err: errNo})
		w.check(event.New, "A", "B")
		w.answer = nil
		w.wait(10 * day)
		w.restart()
		w.step(func(s Step) {
			if status := s.Status("toots"); status.Paused != "no" || status.Waiting != 2 {
				t.Errorf("status = %+v", status)
			}
		})
		w.expect()
		mend(w)
		w.expect("post A", "post B")
	}
}

func TestASendOfUnknownOutcomeIsResumedAsItWas(t *testing.T) {
	w := newWorld(t, "")
	w.stall = true
	w.check(event.New, "A")
	w.check(event.Updated, "A 2")
	w.stall = false
	// A refusal of the second attempt says nothing about the first.
	w.answer = func(Job, event.Event) error { return &network.RetryError{Err: errNo} }
	w.restart()
	w.answer = nil
	w.wait(time.Minute)
	w.expect("resume A", "edit A 2")
}

func TestFailedAndUnsurePostsHoldUpNothingAndCanBeRetriedOrDiscarded(t *testing.T) {
	w := newWorld(t, "")
	w.answer = answerWith("A", network.ErrUnsure)
	w.check(event.New, "A", "B")
	w.answer = refuse("C")
	w.check(event.New, "C", "D")
	w.answer = nil
	w.check(event.Updated, "A 2")
	w.restart()
	w.wait(day)
	w.expect("post B", "post D")
	w.operate(Step.Retry, w.expectPost("A", calls.Unsure, "cannot say"))
	w.operate(Step.Discard, w.expectPost("C", calls.Failed, "no"))
	w.expect("post A 2")
	w.step(func(s Step) {
		if _, err := s.Retry(w.expectPost("B", calls.Posted, "").ID); err == nil {
			t.Error("a post that is out can be sent again")
		}
		if status := s.Status("toots"); status.Failed+status.Unsure+status.Waiting > 0 {
			t.Errorf("status = %+v", status)
		}
	})
}

func TestAnAccountSavedByAClockThatIsAheadStillBacksOff(t *testing.T) {
	w, tries := newWorld(t, ""), 0
	w.changeToots(func(a *catalog.Account) { a.Updated = w.now.Add(time.Hour) })
	w.answer = func(Job, event.Event) error {
		if tries++; tries > 3 {
			t.Fatal("it is retried without a pause")
		}
		return &network.RetryError{Err: errNo}
	}
	w.check(event.New, "A")
	w.wait(4 * time.Second)
	w.expectPost("A", calls.Waiting, "no")
}
