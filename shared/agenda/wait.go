package agenda

import (
	"context"
	"time"
)

// LongestWait bounds a wait, since timers do not count the time a machine sleeps.
const LongestWait = time.Minute

// Wait returns how long to sleep before looking again for what is due at a time, or never if that is zero.
func Wait(due, now time.Time) time.Duration {
	return Earliest(due, now.Add(LongestWait)).Sub(now)
}

// Bell wakes a loop that receives from it. Rings that come while the loop is busy count as one.
type Bell chan struct{}

// NewBell returns a bell that has not rung.
func NewBell() Bell { return make(Bell, 1) }

// Ring never blocks.
func (b Bell) Ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// Pause reports whether the time passed before ctx ended.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// Repeat does work now and again after each pause, until it fails or ctx ends.
func Repeat(ctx context.Context, pause time.Duration, work func() error) error {
	for {
		if err := work(); err != nil || !Pause(ctx, pause) {
			return err
		}
	}
}
