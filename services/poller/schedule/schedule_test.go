package schedule

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/feed"
)

const day = catalog.Day

var (
	monday   = time.Date(2026, 3, 2, 12, 7, 0, 0, time.UTC)
	defaults = TermsOf(&catalog.Feed{ID: "blog"}, &catalog.Settings{})
)

// archive returns the dates of items that came at a steady pace until newest.
func archive(items int, every time.Duration, newest time.Time) (dates []int64) {
	for i := items - 1; i >= 0; i-- {
		dates = append(dates, newest.Add(-time.Duration(i)*every).Unix())
	}
	return dates
}

func firstChecked(dates []int64) *History {
	var h History
	h.Succeeded(monday, Finding{Published: dates})
	return &h
}

func TestNext(t *testing.T) {
	busy := archive(200, 7*time.Minute, monday)
	hints := func(hints feed.Hints) func(*History, *Terms) {
		return func(h *History, _ *Terms) { h.Wishes.Read(hints) }
	}
	for name, c := range map[string]struct {
		dates []int64
		given func(*History, *Terms)
		wait  time.Duration
		why   Reason
	}{
		"no dates":            {wait: time.Hour, why: Unlearnt},
		"impossible dates":    {dates: []int64{1, monday.Add(day).Unix()}, wait: time.Hour, why: Unlearnt},
		"one date for all":    {dates: slices.Repeat([]int64{monday.Add(-2 * time.Hour).Unix()}, 50), wait: time.Hour, why: Unlearnt},
		"busy from the start": {dates: busy, wait: 15 * time.Minute, why: Busy},
		"dormant":             {dates: archive(20, 100*time.Hour+7*time.Minute, monday.AddDate(-9, 0, 0)), wait: 12 * time.Hour, why: Quiet},
		"own default":         {given: func(_ *History, t *Terms) { t.Default = 3 * time.Hour }, wait: 3 * time.Hour, why: Unlearnt},
		"ttl":                 {dates: busy, given: hints(feed.Hints{TTL: 2 * time.Hour}), wait: 2 * time.Hour, why: Wished},
		"short ttl":           {given: hints(feed.Hints{TTL: time.Minute}), wait: time.Hour, why: Unlearnt},
		"wish beyond max":     {given: hints(feed.Hints{UpdatePeriod: 7 * day}), wait: 12 * time.Hour, why: Wished},
		"cache":               {given: func(h *History, _ *Terms) { h.Wishes.Cache = 90 * time.Minute }, wait: 90 * time.Minute, why: Wished},
		"skipped hours":       {given: hints(feed.Hints{SkipHours: []int{13, 14}}), wait: 3 * time.Hour, why: Skipped},
		"skipped day":         {given: hints(feed.Hints{SkipDays: []time.Weekday{time.Monday, time.Tuesday}}), wait: 12 * time.Hour, why: Skipped},
		"finished":            {given: hints(feed.Hints{Finished: true}), wait: 12 * time.Hour, why: Finished},
		"every beats hints":   {given: func(h *History, t *Terms) { h.Wishes.Cache, t.Every = day, time.Minute }, wait: time.Minute, why: Fixed},
		"pushed":              {dates: busy, given: func(_ *History, t *Terms) { t.PushedUntil = monday.Add(day) }, wait: 12 * time.Hour, why: Pushed},
		"lease about to end":  {given: func(_ *History, t *Terms) { t.PushedUntil = monday.Add(2 * time.Hour) }, wait: 2 * time.Hour, why: LeaseEnds},
		"lease over":          {given: func(_ *History, t *Terms) { t.PushedUntil = monday }, wait: time.Hour, why: Unlearnt},
		"pinged":              {given: func(h *History, _ *Terms) { h.Pinged = true }, wait: time.Second, why: Pinged},
		"pinged for nothing":  {given: func(h *History, _ *Terms) { h.Pinged, h.IdlePings = true, 1000 }, wait: maxPingWait, why: Pinged},
		"gap": {
			given: func(h *History, _ *Terms) { h.Succeeded(monday.Add(time.Hour), Finding{New: 1, Gap: true}) },
			wait:  30 * time.Minute, why: AfterGap,
		},
		"Retry-After beats every, max and pings": {
			given: func(h *History, t *Terms) {
				h.Failed(monday, Failure{RetryAfter: time.Second})
				h.Failed(monday, Failure{RetryAfter: day})
				h.Pinged, t.Every = true, time.Minute
			},
			wait: day, why: RetryAfter,
		},
	} {
		h, terms := firstChecked(c.dates), defaults
		if c.given != nil {
			c.given(h, &terms)
		}
		if plan := Next(h, terms); plan.At.Sub(h.LastCheck.Time()) != c.wait || plan.Why != c.why {
			t.Errorf("%s: waits %v since %s; want %v since %s", name, plan.At.Sub(h.LastCheck.Time()), plan.Why, c.wait, c.why)
		}
	}
}

func TestFailuresBackOffUntilASuccess(t *testing.T) {
	h, now := firstChecked(nil), monday
	waits := map[time.Duration]bool{}
	for i := range 100 {
		h.Failed(now, Failure{})
		plan := Next(h, defaults)
		wait, least := plan.At.Sub(now), min(time.Hour<<min(i, 3), 5*time.Hour)
		if wait < least || wait > least*6/5 || plan.Why != BackingOff {
			t.Fatalf("failure %d waits %v since %s", i+1, wait, plan.Why)
		}
		waits[wait], now = true, plan.At
	}
	if len(waits) < 90 {
		t.Errorf("only %d different waits", len(waits))
	}
	h.Failed(now, Failure{Gone: true})
	if plan := Next(h, defaults); plan != (Plan{Why: Gone}) {
		t.Errorf("after 410: %v", plan)
	}
	h.Succeeded(now, Finding{})
	if plan := Next(h, defaults); plan.Why != Learnt {
		t.Errorf("after a success: %v", plan)
	}
}

// follow polls a feed for ten weeks, and scores the last five.
func follow(every time.Duration, dated bool) (meanDelay time.Duration, checksPerDay float64) {
	h, next := firstChecked(nil), monday.Add(2*time.Hour+53*time.Minute) // At 15:00.
	scoredFrom, items := monday.Add(35*day), 0
	for now := monday; now.Before(monday.Add(70 * day)); now = Next(h, defaults).At {
		var found Finding
		for ; !next.After(now); next = next.Add(every) {
			if found.New++; dated {
				found.Published = append(found.Published, next.Unix())
			}
			if now.After(scoredFrom) {
				meanDelay, items = meanDelay+now.Sub(next), items+1
			}
		}
		if h.Succeeded(now, found); now.After(scoredFrom) {
			checksPerDay += 1.0 / 35
		}
	}
	return meanDelay / time.Duration(items), checksPerDay
}

func TestAFixedHourIsFoundWithinMinutes(t *testing.T) {
	for _, every := range []time.Duration{day, 7 * day} {
		if delay, checks := follow(every, true); delay > 4*time.Minute || checks > 12 {
			t.Errorf("an item every %v is found after %v, with %.1f checks a day", every, delay, checks)
		}
	}
}

func TestAFeedWithoutDatesIsLearntFromItsChanges(t *testing.T) {
	_, busy := follow(23*time.Minute, false)
	_, quiet := follow(200*time.Hour, false)
	dailyDelay, daily := follow(day, false)
	if busy < 60 || quiet > 18 || dailyDelay > day/time.Duration(2*daily)/2 {
		t.Errorf("busy: %.1f checks a day; quiet: %.1f; daily: %.1f, and %v late", busy, quiet, daily, dailyDelay)
	}
}

func TestAnAddedArchiveDoesNotMakeAFeedBusy(t *testing.T) {
	h := firstChecked(archive(20, 170*time.Hour, monday))
	h.Succeeded(monday.Add(time.Hour), Finding{New: 500, Published: archive(500, day, monday.AddDate(-1, 0, 0))})
	if rate := h.Rhythm.perDay(monday.Add(time.Hour).Unix()); rate > 1 {
		t.Errorf("%.1f items a day", rate)
	}
}

func TestWeekPeaksWhenTheFeedPublishes(t *testing.T) {
	week := firstChecked(archive(20, 7*day, time.Date(2026, 2, 25, 9, 30, 0, 0, time.UTC))).Rhythm.Week(monday)
	if peak := slices.Index(week, slices.Max(week)); len(week) != 168 || peak != 2*24+9 {
		t.Errorf("%d hours, and the peak is at %d rather than Wednesday at nine", len(week), peak)
	}
}

func TestAnyHistoryKeepsWithinBoundsAndSurvivesStorage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	upTo := func(limit time.Duration) time.Duration {
		return 1 + time.Duration(random.Int64N(int64(limit)))>>random.IntN(12)
	}
	for range 300 {
		terms := Terms{Min: upTo(2 * time.Hour), Seed: random.Uint64()}
		terms.Default = terms.Min + upTo(day)
		terms.Max = terms.Default + upTo(7*day)
		h, now := firstChecked(archive(random.IntN(40), upTo(30*day), monday.Add(day-upTo(900*day)))), monday
		for range 20 {
			var stored History
			if err := codec.Unmarshal(codec.Marshal(h), &stored); err != nil || !reflect.DeepEqual(&stored, h) {
				t.Fatalf("stored %+v as %+v: %v", h, stored, err)
			}
			plan := Next(h, terms)
			if wait := plan.At.Sub(now); wait < terms.Min || wait > terms.Max {
				t.Fatalf("waits %v since %s, under %+v", wait, plan.Why, terms)
			}
			now = plan.At
			dates := archive(random.IntN(4), upTo(time.Hour), now.Add(time.Hour-upTo(day)))
			h.Wishes = Wishes{Cache: upTo(9 * day), SkipHours: random.Uint32(), SkipDays: uint8(random.Uint32())}
			h.Succeeded(now, Finding{New: len(dates), Published: dates, Gap: random.IntN(5) == 0})
		}
	}
}

func BenchmarkNext(b *testing.B) {
	h := firstChecked(archive(20, 50*time.Hour, monday))
	for b.Loop() {
		Next(h, defaults)
	}
}
