package main

import (
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// system is something that checks the origin's feeds.
type system struct {
	name     string
	pids     []int
	delivers bool
	feeds    int    // How many a refresh checks.
	prepare  func() // Before each round, and not counted.
	refresh  func() // Checks every feed. It may return before that is done.
	disk     func() int64
}

type round struct {
	name    string
	rebuild bool
	added   int
}

var (
	firstFetch = round{name: "First fetch", rebuild: true}
	oneNew     = round{name: "One new item, delivered", rebuild: true, added: 1}
	allRounds  = []round{firstFetch, {name: "Not modified (304)"}, {name: "200, nothing new", rebuild: true}, oneNew}
)

// run does a round, verifies it, and returns the CPU time that it took.
func (r round) run(t rig.T, o *origin, s system) time.Duration {
	answered := &o.notModified
	if r.rebuild {
		o.rebuild(r.added)
		answered = &o.fetched
	}
	wantAnswered, wantDelivered := answered.Load()+int64(s.feeds), o.delivered.Load()
	if s.delivers {
		wantDelivered += int64(r.added * s.feeds)
	}
	if s.prepare != nil {
		s.prepare()
	}
	before := rig.CPU(s.pids...)
	s.refresh()
	for progress := int64(-1); answered.Load() < wantAnswered || o.delivered.Load() < wantDelivered; {
		rig.Eventually(t, s.name+" makes progress", func() bool { return answered.Load()+o.delivered.Load() > progress })
		progress = min(answered.Load()+o.delivered.Load(), wantAnswered+wantDelivered-1)
	}
	used := settledCPU(s.pids...) - before
	if answered.Load() != wantAnswered || o.delivered.Load() != wantDelivered {
		t.Fatalf("%s, %s: %d requests and %d webhooks too many", s.name, r.name, answered.Load()-wantAnswered, o.delivered.Load()-wantDelivered)
	}
	return used
}

// rounds measures feeds per CPU-second. The systems take turns within each
// round, so that a noisy machine affects them alike.
func rounds(t rig.T) {
	starters := []func(rig.T, *origin) system{startBare, func(t rig.T, o *origin) system { return feedwireSystem(t, o, newFeedwire(t, o)) }}
	if *miniflux != "" {
		starters = append(starters, startMiniflux)
	}
	var origins []*origin
	var systems []system
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "Feeds per CPU-second\t")
	for i, start := range starters {
		origins = append(origins, newOrigin(t, *feedCount, mixedShape))
		systems = append(systems, start(t, origins[i]))
		settledCPU(systems[i].pids...)
		fmt.Fprint(table, systems[i].name, "\t")
	}
	row := func(name, format string, values []float64) {
		fmt.Fprint(table, "\n", name, "\t")
		for _, value := range values {
			fmt.Fprintf(table, format+"\t", value)
		}
		if *miniflux != "" {
			fmt.Fprintf(table, "%.3g×\t", values[1]/values[2])
		}
	}
	disks := make([]float64, len(systems))
	for _, r := range allRounds {
		t.Logf("%s…", r.name)
		times, used, rates := *repeats, make([]time.Duration, len(systems)), make([]float64, len(systems))
		if r == firstFetch {
			times = 1
		}
		for range times {
			for i, s := range systems {
				used[i] += r.run(t, origins[i], s)
				rates[i] = float64(times*s.feeds) / used[i].Seconds()
				if r == firstFetch && s.disk != nil {
					disks[i] = mebibytes(s.disk())
				}
			}
		}
		row(r.name, "%.1f", rates)
	}
	row("Disk after the first fetch, MiB", "%.1f", disks)
	fmt.Fprintln(table)
	rig.Must(t, table.Flush())
}
