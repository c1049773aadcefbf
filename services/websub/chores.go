package websub

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/feedwire/feedwire/shared/agenda"
)

const (
	workersPerLane = 4
	maxWorkers     = 256
)

// chores does a piece of work for each feed when it is due, never twice at once.
// Feeds wait in lanes, so that a slow hub holds up only its own.
type chores struct {
	laneOf func(feedID string) string
	// work returns how long its place in the lane should then stay unused.
	work func(ctx context.Context, feedID string) (rest time.Duration, err error)
	wake agenda.Bell
	busy *semaphore.Weighted // Held by each worker that is not resting.

	mu      sync.Mutex
	planned agenda.Agenda[string]
	times   map[string]time.Time // Of the planned feeds, and of the taken ones that are to be planned again.
	taken   map[string]bool      // In a lane, or being worked on.
	lanes   map[string]*lane
}

type lane struct {
	waiting []string
	workers int
}

func newChores(laneOf func(string) string, work func(context.Context, string) (time.Duration, error)) *chores {
	return &chores{
		laneOf: laneOf, work: work, wake: agenda.NewBell(), busy: semaphore.NewWeighted(maxWorkers),
		times: map[string]time.Time{}, taken: map[string]bool{}, lanes: map[string]*lane{},
	}
}

// plan has a feed worked on at a time, or sooner if that is already planned.
func (c *chores) plan(feedID string, at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.times[feedID] = agenda.Earliest(c.times[feedID], at)
	c.schedule(feedID)
}

func (c *chores) schedule(feedID string) {
	if at, wanted := c.times[feedID]; wanted && !c.taken[feedID] {
		c.planned.Set(feedID, at)
		c.wake.Ring()
	}
}

// run works until ctx ends or a piece of work fails.
func (c *chores) run(ctx context.Context) error {
	workers, ctx := errgroup.WithContext(ctx)
	for ctx.Err() == nil {
		feedID, wait := c.takeDue(time.Now())
		if feedID == "" {
			select {
			case <-ctx.Done():
			case <-c.wake:
			case <-time.After(wait):
			}
		} else if key := c.laneOf(feedID); c.enter(key, feedID) && c.busy.Acquire(ctx, 1) == nil {
			workers.Go(func() error { return c.drain(ctx, key) })
		}
	}
	return workers.Wait()
}

func (c *chores) takeDue(now time.Time) (feedID string, wait time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	feedID, due := c.planned.Pop(now)
	if due {
		delete(c.times, feedID)
		c.taken[feedID] = true
	}
	return feedID, agenda.Wait(c.planned.Next(), now)
}

// enter reports whether the lane needs another worker.
func (c *chores) enter(key, feedID string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lanes[key] == nil {
		c.lanes[key] = &lane{}
	}
	l := c.lanes[key]
	if l.waiting = append(l.waiting, feedID); l.workers == workersPerLane {
		return false
	}
	l.workers++
	return true
}

// drain is one worker of a lane. It is started with a share of busy.
func (c *chores) drain(ctx context.Context, key string) error {
	for feedID := c.next(key); feedID != "" && ctx.Err() == nil; feedID = c.next(key) {
		rest, err := c.work(ctx, feedID)
		if err != nil {
			return err
		}
		c.release(feedID)
		c.busy.Release(1)
		agenda.Pause(ctx, rest)
		if err := c.busy.Acquire(ctx, 1); err != nil {
			return err
		}
	}
	c.busy.Release(1)
	return nil
}

// next returns a lane's first feed, or "" to dismiss the worker.
func (c *chores) next(key string) (feedID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.lanes[key]
	if len(l.waiting) > 0 {
		feedID, l.waiting = l.waiting[0], l.waiting[1:]
	} else if l.workers--; l.workers == 0 {
		delete(c.lanes, key)
	}
	return feedID
}

func (c *chores) release(feedID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.taken, feedID)
	c.schedule(feedID)
	// Maps never shrink, and a start or a new public_url puts every feed into these at once.
	if len(c.taken) == 0 {
		c.taken = map[string]bool{}
		if len(c.times) == 0 {
			c.times, c.planned = map[string]time.Time{}, agenda.Agenda[string]{}
		}
	}
}
