// Command chaos publishes a known list of articles, by poll and by push, while it
// does its worst to feedwire. It fails unless each article is in ITEMS exactly once
// and in order, and reached each account once. It uses loopback only, and needs Linux.
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

var (
	seed       = flag.Uint64("seed", 1, "decides the articles and the faults")
	articleGap = flag.Duration("gap", 100*time.Millisecond, "the time between articles")
	killings   = flag.Int("kills", 200, "kills: how many")
	outage     = flag.Duration("outage", 130*time.Second, "kills: how long one outage lasts, to outlast NATS's duplicate window")
	rounds     = flag.Int("rounds", 2, "cluster: how often to go through the faults")
	onlyFaults = flag.String("faults", "", "cluster: make only the faults whose names have this text")
	length     = flag.Duration("for", 20*time.Minute, "soak: how long")
)

var scenarios = map[string]func(rig.T){
	"kills": kills, "badger": badger, "cluster": cluster, "replica": staleReplica, "disk": fullDisk, "hostile": hostile, "soak": soak,
}

func main() {
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: chaos [flags] SCENARIO..., each one of", slices.Sorted(maps.Keys(scenarios)))
		flag.PrintDefaults()
		os.Exit(2)
	}
	if flag.Parse(); flag.NArg() == 0 || slices.ContainsFunc(flag.Args(), func(name string) bool { return scenarios[name] == nil }) {
		flag.Usage()
	}
	var runs []func(rig.T)
	for _, name := range flag.Args() {
		runs = append(runs, func(t rig.T) {
			fmt.Printf("%s (seed %d)\n", name, *seed)
			scenarios[name](t)
		})
	}
	rig.Main(runs...)
}
