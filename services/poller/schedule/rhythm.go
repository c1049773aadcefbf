package schedule

import (
	"math"
	"time"
)

// The hour is cut into steps, to notice feeds that publish at a fixed minute.
const (
	secondsPerStep = 120
	secondsPerHour = 3600
	secondsPerDay  = 24 * secondsPerHour
	stepsPerHour   = secondsPerHour / secondsPerStep

	// Where each profile starts among a Rhythm's counts.
	hoursAt   = 0
	daysAt    = hoursAt + 24
	stepsAt   = daysAt + 7
	allCounts = stepsAt + stepsPerHour
)

// These were fitted to real feeds; scripts/replay scores a change to them.
const (
	// A feed that is quiet but alive waits quietWait at an average hour. One with
	// n times doubleRate items a day is checked √(1+n) times as often.
	quietWait  = 96 * 60.0
	doubleRate = 1.8
	// A silence this long halves the belief that a feed is alive.
	dormantAfter = 120.0 * secondsPerDay
	// An item's weight falls to 1/e in this time.
	memory = 42.0 * secondsPerDay

	// Each profile starts with this many items spread evenly.
	hourPrior, dayPrior, stepPrior = 3.0, 5.0, 1.0
	// This much of each step's count is taken for chance, so that only a repeated minute stands out.
	stepChance = 0.6
	// How far a busy next step puts a check off.
	lookAhead = 0.3

	// A step this many times as busy as the average is waited out, and then up to peakLag seconds more.
	peak    = 2.0
	peakLag = 30.0
)

// Rhythm is when a feed publishes: fading counts of its items by hour of the day,
// day of the week and minute of the hour, all in UTC.
type Rhythm struct {
	since  int64 // Items are known from then on. In Unix seconds.
	newest int64 // The counts are as of then.
	counts [allCounts]float32
}

func (r *Rhythm) hours() []float32 { return r.counts[hoursAt:daysAt] }
func (r *Rhythm) days() []float32  { return r.counts[daysAt:stepsAt] }
func (r *Rhythm) steps() []float32 { return r.counts[stepsAt:] }

func hourOf(t int64) int64 { return t / secondsPerHour % 24 }
func stepOf(t int64) int64 { return t / secondsPerStep % stepsPerHour }

// dayOf counts from Monday. The epoch was a Thursday.
func dayOf(t int64) int64 { return (t/secondsPerDay + 3) % 7 }

func (r *Rhythm) add(at int64, exact bool) {
	r.addDay(at)
	r.hours()[hourOf(at)]++
	if exact {
		r.steps()[stepOf(at)]++
	}
}

// addDay counts an item whose time of day is unknown.
func (r *Rhythm) addDay(at int64) {
	if at > r.newest {
		kept := float32(fade(at - r.newest))
		for i := range r.counts {
			r.counts[i] *= kept
		}
		r.newest = at
	}
	r.days()[dayOf(at)]++
}

func fade(seconds int64) float64 { return math.Exp(-float64(seconds) / memory) }

func sum(counts []float32) (total float64) {
	for _, count := range counts {
		total += float64(count)
	}
	return total
}

// known reports whether there is enough to go on: a day, or ten items over an hour.
func (r *Rhythm) known(now time.Time) bool {
	span := now.Unix() - r.since
	return r.since != 0 && (span >= secondsPerDay || span >= secondsPerHour && sum(r.days()) >= 10)
}

// perDay estimates how many items a day the feed has now.
func (r *Rhythm) perDay(now int64) float64 {
	return sum(r.days()) * fade(now-r.newest) / (memory * (1 - fade(now-r.since))) * secondsPerDay
}

// shape is how busy each hour, day and step is, where the average is 1.
type shape struct {
	hours [24]float64
	days  [7]float64
	steps [stepsPerHour]float64
}

func (r *Rhythm) shape() (s shape) {
	smooth(s.hours[:], r.hours(), hourPrior, 0)
	smooth(s.days[:], r.days(), dayPrior, 0)
	smooth(s.steps[:], r.steps(), stepPrior, stepChance)
	return s
}

// smooth spreads prior items evenly over the bins, and with them up to chance of each count.
func smooth(into []float64, counts []float32, prior float64, chance float32) {
	total, spread := prior, prior
	for i, count := range counts {
		if into[i] = 0; count > chance {
			into[i] = float64(count - chance)
		}
		total, spread = total+float64(count), spread+float64(count)-into[i]
	}
	for i, bins, scale := 0, float64(len(into)), 1/total; i < len(into); i++ {
		into[i] = (into[i]*bins + spread) * scale
	}
}

func (s *shape) hourAt(t int64) float64 { return s.hours[hourOf(t)] * s.days[dayOf(t)] }

// wait returns the time from a check to the next.
//
// For a given number of requests, the mean delay is least when checks are spaced
// by the inverse square root of the rate of items. So the next check comes when
// the items expected since the last reach the square root of the rate just ahead:
// late before a busy time, and at once after it.
func (r *Rhythm) wait(last time.Time, shortest, longest time.Duration, chance float64) time.Duration {
	start, s := last.Unix(), r.shape()
	silence := float64(start-r.newest) / dormantAfter
	evenWait := quietWait / math.Sqrt(1/(1+silence*silence)+r.perDay(start)/doubleRate)

	expected := 0.0 // In seconds at the average rate.
	for from := start; from-start < int64(longest/time.Second); {
		to := from - from%secondsPerStep + secondsPerStep
		step := s.steps[stepOf(from)]
		rate, ahead := s.hourAt(from)*step, s.hourAt(to)*(1-lookAhead+lookAhead*s.steps[stepOf(to)])
		expected += rate * float64(to-from)
		if expected*expected >= evenWait*evenWait*ahead && to-start >= int64(shortest/time.Second) {
			early := min((expected-evenWait*math.Sqrt(ahead))/rate, float64(to-from))
			if step >= peak {
				early = -chance * peakLag
			}
			return min(max(time.Duration((float64(to-start)-early)*float64(time.Second)), shortest), longest)
		}
		from = to
	}
	return longest
}

// Week returns the items expected in each hour of the week, from Monday 00:00
// UTC, or nil while the rhythm is not known.
func (r *Rhythm) Week(now time.Time) []float32 {
	if !r.known(now) {
		return nil
	}
	s, perHour := r.shape(), r.perDay(now.Unix())/24
	week := make([]float32, 7*24)
	for i := range week {
		week[i] = float32(perHour * s.days[i/24] * s.hours[i%24])
	}
	return week
}
