package poller

import (
	"sync"
	"time"
)

const crewLingers = time.Second

// crew runs jobs side by side, each on a goroutine that has just finished another if there is
// one. A new goroutine spends a twentieth of a check on growing its stack for a read from Badger.
type crew struct {
	jobs    chan func()
	workers sync.WaitGroup
}

func newCrew() *crew { return &crew{jobs: make(chan func())} }

func (c *crew) start(job func()) {
	select {
	case c.jobs <- job:
	default:
		c.workers.Go(func() { c.work(job) })
	}
}

func (c *crew) work(job func()) {
	for idle := time.NewTimer(crewLingers); job != nil; {
		job()
		idle.Reset(crewLingers)
		select {
		case job = <-c.jobs:
		case <-idle.C:
			return
		}
	}
}

// dismiss waits for the jobs that have started. No other may start.
func (c *crew) dismiss() {
	close(c.jobs)
	c.workers.Wait()
}
