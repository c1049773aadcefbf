package poller

import (
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/calls"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func (r *roster) plant(id string, after time.Duration, why schedule.Reason) *slot {
	r.slots[id] = &slot{id: id}
	r.set(r.slots[id], schedule.Plan{At: noon.Add(after), Why: why}, calls.HealthOK)
	return r.slots[id]
}

// play runs a roster on virtual time, and returns how long after noon each feed started.
func (r *roster) play(auto bool) map[string]time.Duration {
	starts := map[string]time.Duration{}
	for now := noon; !now.IsZero(); {
		now = r.due(now, auto, func(s *slot) {
			r.unlist(s)
			starts[s.id] = now.Sub(noon).Round(time.Millisecond)
		})
	}
	return starts
}

func TestFeedsThatFellDueWhileStoppedMakeNoBurst(t *testing.T) {
	r := newRoster(noon)
	for i := range 1000 {
		r.plant(strconv.Itoa(i), -time.Hour+time.Duration(i)*time.Second, schedule.Learnt)
	}
	r.plant("new", -time.Minute, schedule.FirstCheck)
	r.plant("punctual", time.Second, schedule.Learnt)
	starts := r.play(true)
	for id, want := range map[string]time.Duration{"0": 0, "1": catchUpSpacing, "999": 999 * catchUpSpacing, "new": 0, "punctual": time.Second} {
		if got, started := starts[id]; !started || got != want {
			t.Errorf("%s started after %v, want %v", id, got, want)
		}
	}
}

func TestOnlyPingsNeedNoTick(t *testing.T) {
	r := newRoster(noon)
	r.plant("late", -time.Hour, schedule.Learnt)
	r.plant("due", 0, schedule.Learnt)
	r.plant("pinged", time.Second, schedule.Pinged)
	if starts := r.play(false); !maps.Equal(starts, map[string]time.Duration{"pinged": time.Second}) {
		t.Errorf("started %v", starts)
	}
	for range 2 {
		if due := r.soonest(noon, 5); len(due) != 2 || due[0].id != "late" {
			t.Errorf("a tick finds %v", due)
		}
	}
}

func TestCountsFollowTheFeeds(t *testing.T) {
	r := newRoster(noon)
	a, b := r.plant("a", 0, schedule.Learnt), r.plant("b", 0, schedule.Learnt)
	r.set(a, schedule.Plan{Why: schedule.Gone}, calls.HealthGone)
	if !maps.Equal(r.byHealth, map[calls.Health]int{calls.HealthOK: 1, calls.HealthGone: 1}) || r.byMinute[noon.Unix()/60] != 1 {
		t.Errorf("%v, %v", r.byHealth, r.byMinute)
	}
	r.remove(a)
	r.remove(b)
	if len(r.byHealth)+len(r.byMinute)+len(r.play(true)) > 0 {
		t.Errorf("%v, %v", r.byHealth, r.byMinute)
	}
}

func TestActivityKeepsAnHour(t *testing.T) {
	var a activity
	for minute := range 150 {
		a.add(calls.DoneCheck{Time: noon.Add(time.Duration(minute) * time.Minute), Result: calls.CheckFailed})
	}
	var checks calls.Checks
	a.report(&checks, noon.Add(156*time.Minute))
	if want := append(slices.Repeat([]int{5}, 10), 3, 0); !slices.Equal(checks.PastHour[:], want) || len(checks.Recent) != calls.ChecksListed {
		t.Errorf("%+v", checks)
	}
}
