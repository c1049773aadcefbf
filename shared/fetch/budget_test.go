package fetch

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const mib = 1 << 20

func holding(t *testing.T, b *budget, size int) *share {
	t.Helper()
	s := &share{budget: b, abort: func() {}}
	if err := s.grow(t.Context(), size); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTricklingBodiesMakeWayForAHealthyOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, start := newBudget(func() int { return 8 * mib }), time.Now()
		modest, huge := holding(t, b, mib), holding(t, b, 9*mib)
		aborted := false
		huge.abort = func() { aborted = true }
		if holding(t, b, freeBody); time.Since(start) > 0 {
			t.Error("a small body waited")
		}
		healthy := holding(t, b, mib)
		if time.Since(start) != stallPatience || !aborted || !errors.Is(huge.finish(nil), ErrCrowded) {
			t.Errorf("waited %v; aborted the huge one: %v", time.Since(start), aborted)
		}
		if err := errors.Join(modest.finish(nil), healthy.finish(nil)); err != nil {
			t.Error(err)
		}
		modest.release()
		if healthy.release(); b.used != 0 || len(b.reading) != 0 {
			t.Errorf("%d bytes are still held", b.used)
		}
	})
}

func TestFinishedBodiesAreWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, start := newBudget(func() int { return 8 * mib }), time.Now()
		reading, kept := holding(t, b, mib), holding(t, b, 20*mib)
		_ = kept.finish(nil)
		time.AfterFunc(time.Minute, kept.release)
		if holding(t, b, mib); time.Since(start) != time.Minute || reading.finish(nil) != nil {
			t.Errorf("waited %v; dropped another: %v", time.Since(start), reading.dropped)
		}
	})
}

func TestACrowdOfHealthyBodiesLosesNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBudget(func() int { return 8 * mib })
		var downloads sync.WaitGroup
		for range 100 {
			downloads.Go(func() {
				s := &share{budget: b, abort: func() {}}
				defer s.release()
				var err error
				for size := freeBody; size <= 4*mib && err == nil; size *= 2 {
					err = s.grow(t.Context(), size)
					time.Sleep(20 * time.Millisecond) // Virtual: the time to read that much.
				}
				if err := s.finish(err); err != nil {
					t.Error(err)
				}
			})
		}
		downloads.Wait()
	})
}
