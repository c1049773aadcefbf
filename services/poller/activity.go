package poller

import (
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/metrics"
)

const minutesKept = 60

// activity is a shard's recent work.
type activity struct {
	Minutes [minutesKept]minuteCount // A ring, by the minute of the hour.
	Recent  []calls.DoneCheck        // Oldest first.

	LastRun time.Time
	RunGap  time.Duration // Between the last two ticks.
}

type minuteCount struct {
	Minute         int64 // Since the epoch.
	Checks, Failed int
}

func (a *activity) add(done calls.DoneCheck) {
	metrics.Checked(done.Result)
	minute := done.Time.Unix() / 60
	m := &a.Minutes[minute%minutesKept]
	if m.Minute != minute {
		*m = minuteCount{Minute: minute}
	}
	if m.Checks++; done.Result == calls.CheckFailed {
		m.Failed++
	}
	a.Recent = append(a.Recent[max(len(a.Recent)+1-calls.ChecksListed, 0):], done)
}

func (a *activity) ran(now time.Time) {
	if !a.LastRun.IsZero() {
		a.RunGap = now.Sub(a.LastRun)
	}
	a.LastRun = now
}

func (a *activity) report(checks *calls.Checks, now time.Time) {
	for _, m := range a.Minutes {
		if age := now.Unix()/60 - m.Minute; age >= 0 && age < minutesKept {
			period := calls.CheckPeriods - 1 - int(time.Duration(age)*time.Minute/calls.CheckPeriod)
			checks.PastHour[period] += m.Checks
			checks.PastHourFailed[period] += m.Failed
		}
	}
	checks.Recent = slices.Clone(a.Recent)
	if !a.LastRun.IsZero() {
		checks.RunGap = max(a.RunGap, now.Sub(a.LastRun))
	}
}
