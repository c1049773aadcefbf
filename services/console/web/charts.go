package web

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
)

// checksChart is the checks of the past hour and the next, as bars.
type checksChart struct {
	Bars                        []bar
	Peak, Done, Failed, Planned int
}

// bar's heights are percentages of the tallest.
type bar struct {
	Height, FailedHeight int
	Planned              bool
	Title                string
}

func chartOf(checks calls.Checks) checksChart {
	counts := slices.Concat(checks.PastHour[:], checks.NextHour[:])
	chart := checksChart{Peak: slices.Max(counts)}
	height := func(n int) int { return int(math.Ceil(100 * float64(n) / float64(max(chart.Peak, 1)))) }
	for i, n := range counts {
		b := bar{Height: height(n), Planned: i >= calls.CheckPeriods}
		minutes := (i - calls.CheckPeriods) * int(calls.CheckPeriod/time.Minute)
		if b.Planned {
			chart.Planned += n
			b.Title = fmt.Sprintf("In %d min: %s scheduled", minutes, count(n, "check"))
		} else {
			failed := checks.PastHourFailed[i]
			chart.Done, chart.Failed, b.FailedHeight = chart.Done+n, chart.Failed+failed, height(failed)
			b.Title = fmt.Sprintf("%d min ago: %s, %s failed", -minutes, count(n, "check"), number(failed))
		}
		chart.Bars = append(chart.Bars, b)
	}
	return chart
}

// rhythmShades is how many shades the style sheet has for an hour.
const rhythmShades = 5

// rhythmChart is a feed's week, as a shade for each hour.
type rhythmChart struct {
	Days    []rhythmDay
	PerWeek float32
	Busiest string
}

type rhythmDay struct {
	Name   string
	Shades []int
}

func rhythmOf(week []float32) *rhythmChart {
	if len(week) == 0 || slices.Max(week) <= 0 {
		return nil
	}
	dayOf := func(hour int) string { return time.Weekday((hour/24 + 1) % 7).String() }
	peak := slices.Index(week, slices.Max(week))
	chart := &rhythmChart{Busiest: fmt.Sprintf("%s at %02d:00", dayOf(peak), peak%24)}
	for hour, expected := range week {
		if hour%24 == 0 {
			chart.Days = append(chart.Days, rhythmDay{Name: dayOf(hour)[:3]})
		}
		day := &chart.Days[hour/24]
		// The square root keeps one sharp peak from hiding the rest.
		day.Shades = append(day.Shades, min(int(math.Sqrt(float64(expected/week[peak]))*rhythmShades), rhythmShades-1))
		chart.PerWeek += expected
	}
	return chart
}
