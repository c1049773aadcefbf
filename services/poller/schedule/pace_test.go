package schedule

import (
	"math/rand/v2"
	"testing"
	"time"
)

var paceTerms = Terms{Default: time.Hour, Min: 15 * time.Minute, Max: 12 * time.Hour}

func TestAPagesPeriodFollowsItsChanges(t *testing.T) {
	now := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
	pace := Pace{}.After(now, false, paceTerms)
	fetch := func(times int, changed bool) time.Duration {
		for range times {
			now = now.Add(pace.Wait(paceTerms))
			pace = pace.After(now, changed, paceTerms)
		}
		return pace.Wait(paceTerms)
	}
	if wait := pace.After(now.Add(time.Second), false, paceTerms).Wait(paceTerms); wait != paceTerms.Default {
		t.Errorf("a second look at once makes the period %v", wait)
	}
	if first, last := fetch(1, false), fetch(20, false); first <= paceTerms.Default || last != paceTerms.Max {
		t.Errorf("with no change the period goes from %v to %v", first, last)
	}
	if first, last := fetch(1, true), fetch(6, true); first > paceTerms.Max/2 || last != paceTerms.Min {
		t.Errorf("with changes the period goes from %v to %v", first, last)
	}
	if wait := pace.Wait(Terms{Every: time.Minute}); wait != time.Minute {
		t.Errorf("with a fixed interval it waits %v", wait)
	}
}

// simulateMonth refreshes a site on which 2% of the pages change often. All change at random, with these mean intervals.
func simulateMonth(often, seldom time.Duration) (requests int, meanDelay time.Duration) {
	const pages, month = 10_000, 30 * 24 * time.Hour
	random, start := rand.New(rand.NewPCG(1, 2)), time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
	var changes, delays float64
	for page := range pages {
		between := seldom
		if page%50 == 0 {
			between = often
		}
		draw := func() float64 { return random.ExpFloat64() * float64(between) }
		pace, change := Pace{}.After(start, false, paceTerms), draw()
		for at := time.Duration(0); at < month; requests++ {
			// A page waits for others that fall due soon after it.
			at += pace.Wait(paceTerms) + time.Duration(random.Int64N(int64(paceTerms.Min/refreshesPerMin)))
			changed := change <= float64(at)
			for ; change <= float64(at); change += draw() {
				changes, delays = changes+1, delays+float64(at)-change
			}
			pace = pace.After(start.Add(at), changed, paceTerms)
		}
	}
	return requests, time.Duration(delays / changes)
}

func TestAMonthOfRefreshesCostsAFifthOfUniformChecks(t *testing.T) {
	const day = 24 * time.Hour
	for _, c := range []struct {
		often, seldom time.Duration
		most          float64
	}{
		{time.Hour, 30 * day, 0.2},
		{time.Hour, 90 * day, 0.2},
		{time.Hour, 365 * day, 0.2},
		{6 * time.Hour, 365 * day, 0.2},
		{day, 36500 * day, 0.2},
		// Here the many quiet pages make so much of the change that no schedule could reach a fifth.
		{6 * time.Hour, 30 * day, 0.6},
		{day, 90 * day, 0.6},
	} {
		requests, delay := simulateMonth(c.often, c.seldom)
		// Uniform checks find a change after half their interval, on average.
		uniform := 10_000 * float64(30*day) / float64(2*delay)
		share := float64(requests) / uniform
		t.Logf("every %v and %v: %d requests, a mean delay of %v, %.1f%% of uniform checks", c.often, c.seldom, requests, delay.Round(time.Minute), 100*share)
		if share > c.most {
			t.Errorf("that is over %.0f%%", 100*c.most)
		}
	}
}
