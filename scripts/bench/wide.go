package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

const manual = "schedule: {mode: manual}\nnetwork: {spacing: 0}\n"

// job is a feature at some size. It sets itself up, and passes what counts to timed.
type job struct {
	name string
	size int
	run  func(t rig.T, size int, timed func(func()))
}

var jobs = []job{
	{"Validate a file of N feeds", 10_000, validateFile},
	{"Import an OPML file of N feeds", 10_000, importOPML},
	{"List N feeds with the CLI", 10_000, listFeeds},
	{"100 console pages among N feeds", 10_000, browse},
	{"Back up and restore N feeds", 10_000, backUp},
	{"Walk a site of N pages, twice", 1_000, walkSite},
	{"A check in which all N items change", 500, allChange},
	{"100 one-new checks after N past items", 5_000, longHistory},
	{"100 items through N automations", 100, manyAutomations},
	{"Restart with N waiting posts, and list them", 4_000, longOutbox},
	{"Arm N triggers, and restart", 4_000, armTriggers},
	{"Compose and serve an output of N items", 1_000, composeOutput},
	{"Replay N events over NATS", 4_000, replayOverNATS},
	{"Replay N events with feedwire tail", 4_000, replayWithTail},
	{"N items to a webhook, a process per service", 200, separateProcesses},
}

// wide times each feature at its size and at ten times that, to show what grows faster than its job.
func wide(t rig.T) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Job\tN\tTime\tAt 10 N\tRatio")
	if *samples != "" {
		jobs = append(jobs, job{"First check of N copies of each sample", 2, checkSamples})
	}
	for _, j := range jobs {
		if !strings.Contains(j.name, *onlyJobs) {
			continue
		}
		t.Logf("%s…", j.name)
		var took [2]time.Duration
		for i, size := range []int{j.size, 10 * j.size} {
			rig.Part(t, func(t rig.T) {
				j.run(t, size, func(work func()) {
					began := time.Now()
					work()
					took[i] = time.Since(began).Round(time.Millisecond)
				})
			})
		}
		fmt.Fprintf(table, "%s\t%d\t%v\t%v\t%.1f\n", j.name, j.size, took[0], took[1], float64(took[1])/float64(took[0]))
	}
	rig.Must(t, table.Flush())
}

func lines(count int, format string) (all []string) {
	for i := range count {
		all = append(all, fmt.Sprintf(format, i))
	}
	return all
}

func expectCount(t rig.T, text, part string, want int) {
	if count := strings.Count(text, part); count != want {
		t.Fatalf("%q is there %d times, not %d, in %.200s", part, count, want, text)
	}
}
