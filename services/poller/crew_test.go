package poller

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestNoJobOfACrewWaitsForAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var done atomic.Int32
		c, began := newCrew(), time.Now()
		// The second wave finds some workers idle, and the third finds them gone.
		for _, wave := range []struct {
			after time.Duration
			jobs  int
		}{{0, 3}, {time.Minute + crewLingers/2, 5}, {time.Hour, 2}} {
			time.Sleep(time.Until(began.Add(wave.after)))
			for range wave.jobs {
				c.start(func() {
					time.Sleep(time.Minute)
					done.Add(1)
				})
			}
		}
		if c.dismiss(); done.Load() != 10 || time.Since(began) != time.Hour+time.Minute {
			t.Errorf("%d jobs were done after %v", done.Load(), time.Since(began))
		}
	})
}
