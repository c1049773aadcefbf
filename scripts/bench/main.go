// Command bench measures the real binary against servers on loopback. It needs
// Linux, for /proc and for the addresses 127.0.0.2 and up.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

var (
	feedCount = flag.Int("feeds", 2000, "how many feeds")
	repeats   = flag.Int("repeat", 5, "how often to repeat each round after the first fetch")
	miniflux  = flag.String("miniflux", "", "also run this Miniflux `binary`, on PostgreSQL")
	postgres  = flag.String("postgres", "/usr/lib/postgresql/15/bin", "the `folder` of PostgreSQL's programs")
	samples   = flag.String("samples", "", "wide: also check the feeds in this `folder`")
	onlyJobs  = flag.String("jobs", "", "wide: do only the jobs whose names have this `text`")
	secure    = flag.Bool("tls", false, "serve the feeds over TLS, with gzip")
)

var scenarios = map[string]func(rig.T){
	"rounds":     rounds,
	"deliveries": deliveries,
	"wide":       wide,
	"scale":      scale,
	bareScenario: bareClient,
}

func main() {
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: bench [flags] SCENARIO, which is one of", slices.Sorted(maps.Keys(scenarios)), "and by default rounds")
		flag.PrintDefaults()
	}
	flag.Parse()
	scenario := scenarios[cmp.Or(flag.Arg(0), "rounds")]
	if scenario == nil || flag.NArg() > 1 {
		flag.Usage()
		os.Exit(2)
	}
	rig.Main(scenario)
}
