package main

import (
	"fmt"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

const (
	idleFor = 20 * time.Second

	// A smaller system does each round too, some times before the measured one and as many after.
	referenceFeeds, referenceRounds = 10_000, 3
)

// scale measures start-up, memory and the cost of a check with some number of small feeds.
func scale(t rig.T) {
	o := newOrigin(t, *feedCount, smallShape)
	feedwire := newFeedwire(t, o)
	start := func(what string) system {
		began := time.Now()
		feedwire.Launch()
		feedwire.AwaitReadyFor(10 * time.Minute)
		fmt.Printf("%-28s %v\n", what, time.Since(began).Round(10*time.Millisecond))
		return feedwireSystem(t, o, feedwire)
	}
	memory := func() string {
		return fmt.Sprintf("%.0f MiB anonymous, %.0f MiB resident", mebibytes(feedwire.Gauge("RssAnon")), mebibytes(feedwire.Gauge("VmRSS")))
	}

	s := start("Ready, with a new file")
	fmt.Printf("%-28s %v of CPU a feed; %s\n", firstFetch.name, costOf(t, firstFetch, o, s, 1), memory())
	feedwire.Stop()
	s = start("Ready, after a restart")
	reference := startReference(t)
	for _, r := range allRounds[1:] {
		if r == oneNew {
			s = oneProject(s, feedwire)
		}
		before, cost, after := reference(r), costOf(t, r, o, s, 1), reference(r)
		ratio := ""
		if before > 0 {
			ratio = fmt.Sprintf(", %.2f× the %v at %d", 2*float64(cost)/float64(before+after), (before+after)/2, referenceFeeds)
		}
		fmt.Printf("%-28s %v of CPU a feed%s; %s\n", r.name, cost, ratio, memory())
	}
	before := rig.CPU(s.pids...)
	time.Sleep(idleFor)
	fmt.Printf("%-28s %.2f%% of a core; %s; %.0f MiB on disk\n", "Idle", 100*float64(rig.CPU(s.pids...)-before)/float64(idleFor), memory(), mebibytes(s.disk()))
}

// costOf returns the CPU time of a check, over some rounds.
func costOf(t rig.T, r round, o *origin, s system, times int) time.Duration {
	var used time.Duration
	for range times {
		used += r.run(t, o, s)
	}
	return (used / time.Duration(times*s.feeds)).Round(time.Microsecond)
}

// startReference returns a way to get the cost of a check in the smaller system, or zero if that would be no smaller.
func startReference(t rig.T) func(round) time.Duration {
	if *feedCount <= referenceFeeds {
		return func(round) time.Duration { return 0 }
	}
	o := newOrigin(t, referenceFeeds, smallShape)
	s := feedwireSystem(t, o, newFeedwire(t, o))
	firstFetch.run(t, o, s)
	return func(r round) time.Duration { return costOf(t, r, o, s, referenceRounds) }
}
