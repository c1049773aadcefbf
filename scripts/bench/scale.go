package main

import (
	"fmt"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

const idleFor = 20 * time.Second

// scale measures start-up, memory and the cost of a check with some number of small feeds.
func scale(t rig.T) {
	o := newOrigin(t, smallShape)
	feedwire := newFeedwire(t, o)
	start := func(what string) system {
		began := time.Now()
		feedwire.Launch()
		feedwire.AwaitReadyFor(10 * time.Minute)
		fmt.Printf("%-28s %v\n", what, time.Since(began).Round(10*time.Millisecond))
		return feedwireSystem(t, feedwire)
	}
	memory := func() string {
		return fmt.Sprintf("%.0f MiB anonymous, %.0f MiB resident", mebibytes(feedwire.Gauge("RssAnon")), mebibytes(feedwire.Gauge("VmRSS")))
	}
	measure := func(r round, s system) {
		used := r.run(t, o, s)
		fmt.Printf("%-28s %v of CPU a feed; %s\n", r.name, (used / time.Duration(s.feeds)).Round(time.Microsecond), memory())
	}

	measure(firstFetch, start("Ready, with a new file"))
	feedwire.Stop()
	s := start("Ready, after a restart")
	for _, r := range allRounds[1:] {
		if r.rebuild {
			s = oneProject(s, feedwire)
		}
		measure(r, s)
	}
	before := rig.CPU(s.pids...)
	time.Sleep(idleFor)
	fmt.Printf("%-28s %.2f%% of a core; %s; %.0f MiB on disk\n", "Idle", 100*float64(rig.CPU(s.pids...)-before)/float64(idleFor), memory(), mebibytes(s.disk()))
}
