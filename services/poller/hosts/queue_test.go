package hosts

import (
	"slices"
	"strconv"
	"testing"
	"time"
)

type limits struct {
	concurrency, perMinute int
	spacing                time.Duration
}

func (l limits) LimitsOf(string) (int, time.Duration) { return l.concurrency, l.spacing }
func (l limits) Cap() (int, time.Duration)            { return l.perMinute, time.Minute }

// bench runs a queue on virtual time. A job is a host's letter and a number.
type bench struct {
	*Queue[string]
	t   *testing.T
	now time.Time
}

func newBench(t *testing.T, l limits, jobs ...string) *bench {
	b := &bench{NewQueue[string](l), t, time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)}
	for _, job := range jobs {
		b.Add(job, job[:1], Routine, b.now)
	}
	return b
}

func numbered(host string, count int) (jobs []string) {
	for i := range count {
		jobs = append(jobs, host+strconv.Itoa(i))
	}
	return jobs
}

// next starts the next job, and returns how long that took.
func (b *bench) next() (job string, waited time.Duration) {
	b.t.Helper()
	job, ok := b.Start(b.now)
	if !ok && !b.Next().IsZero() {
		waited, b.now = b.Next().Sub(b.now), b.Next()
		job, ok = b.Start(b.now)
	}
	if !ok {
		b.t.Fatal("no job starts")
	}
	return job, waited.Round(time.Millisecond)
}

func (b *bench) expect(want string, after time.Duration) {
	b.t.Helper()
	if job, waited := b.next(); job != want || waited != after {
		b.t.Fatalf("%s started after %v, want %s after %v", job, waited, want, after)
	}
}

func (b *bench) done(job string, answer Answer) { b.Done(job, job[:1], answer, b.now) }

func (b *bench) expectNothing() {
	b.t.Helper()
	if next := b.Next(); !next.IsZero() {
		b.t.Fatalf("a job starts after %v", next.Sub(b.now))
	}
}

func TestSpacingAndConcurrency(t *testing.T) {
	b := newBench(t, limits{2, 1000, time.Second}, "a0", "a1", "a2")
	b.expect("a0", 0)
	b.expect("a1", time.Second)
	b.expectNothing()
	b.Add("b0", "b", Routine, b.now)
	b.expect("b0", 0)
	b.done("a0", Answer{})
	b.expect("a2", time.Second)
}

func TestAJobStartsOnceInItsBestLane(t *testing.T) {
	b := newBench(t, limits{9, 1000, 0}, "a0", "a1", "a2", "a3", "a0")
	b.Add("a2", "a", Urgent, b.now)
	b.Add("a2", "a", Routine, b.now)
	b.Remove("a1", b.now)
	for _, job := range []string{"a2", "a0", "a3"} {
		b.expect(job, 0)
	}
	b.expectNothing()
}

func TestNoWindowHoldsMoreThanTheCap(t *testing.T) {
	b := newBench(t, limits{99, 5, 7 * time.Second}, slices.Concat(numbered("a", 20), numbered("b", 20))...)
	var starts []time.Time
	for i := range 40 {
		b.next()
		if starts = append(starts, b.now); i >= 5 && b.now.Sub(starts[i-5]) < time.Minute {
			t.Fatalf("six starts within %v", b.now.Sub(starts[i-5]))
		}
	}
	if took := b.now.Sub(starts[0]); took > 8*time.Minute {
		t.Errorf("took %v", took)
	}
}

func TestA429PausesItsHostAlsoForUrgentJobs(t *testing.T) {
	b := newBench(t, limits{2, 1000, 0}, "a0")
	b.expect("a0", 0)
	b.done("a0", Answer{Limiting, time.Hour})
	b.Add("a1", "a", Urgent, b.now)
	b.Add("b0", "b", Routine, b.now)
	b.expect("b0", 0)
	if behind := b.Behind(10, b.now); len(behind) != 1 || behind[0].Host != "a" || behind[0].Waiting != 1 {
		t.Errorf("behind: %+v", behind)
	}
	b.expect("a1", time.Hour)
}

func TestSpacingIsLearntFrom429sAndForgotten(t *testing.T) {
	b := newBench(t, limits{1, 1000, 0}, numbered("a", 2000)...)
	var last time.Time
	refused := 0
	for range 1000 {
		job, _ := b.next()
		if b.now.Sub(last) < 20*time.Second {
			refused++
			b.done(job, Answer{Limiting, time.Second})
		} else {
			last = b.now
			b.done(job, Answer{})
		}
	}
	if spacing := b.Health("a").Spacing; refused > 20 || spacing > 41*time.Second {
		t.Errorf("%d of 1000 were refused, and the spacing is %v", refused, spacing)
	}
	for range 1000 {
		job, _ := b.next()
		b.done(job, Answer{})
	}
	if health := b.Health("a"); health != (Health{}) {
		t.Errorf("still %+v", health)
	}
}

func TestAFailingHostIsRestedAndProbed(t *testing.T) {
	b := newBench(t, limits{2, 1000, 0}, numbered("a", 12)...)
	for _, job := range numbered("a", restAfter) {
		b.expect(job, 0)
		b.done(job, Answer{Kind: Broken})
	}
	b.expect("a5", firstRest)
	b.expectNothing()
	b.done("a5", Answer{Kind: Broken})
	b.expect("a6", 2*firstRest)
	b.done("a6", Answer{Kind: Broken})

	b.Add("a11", "a", Urgent, b.now)
	b.expect("a11", 0)
	b.done("a11", Answer{})
	b.expect("a7", 0)
	b.expect("a8", 0)
}

func TestOneBrokenAddressRestsNoHost(t *testing.T) {
	b := newBench(t, limits{2, 1000, 0})
	for range 3 * restAfter {
		b.Add("a0", "a", Routine, b.now)
		b.expect("a0", 0)
		b.done("a0", Answer{Kind: Broken})
	}
	if stale := b.Sweep(b.now.Add(2 * forgetAfter)); !slices.Equal(stale, []string{"a"}) || len(b.hosts) > 0 {
		t.Errorf("swept %v, kept %d", stale, len(b.hosts))
	}
}
