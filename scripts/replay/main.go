// Command replay scores the poller's schedule on recorded publication times.
//
//	go run ./scripts/replay [--json] [--half odd|even] FILE
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/spf13/pflag"
)

func main() {
	asJSON := pflag.Bool("json", false, "print the overall figures as JSON")
	half := pflag.String("half", "", "use only the odd or the even lines; the schedule was fitted to the odd ones")
	pflag.Parse()
	if err := run(pflag.Args(), *half, *asJSON); err != nil {
		fmt.Fprintln(os.Stderr, "replay:", err)
		os.Exit(1)
	}
}

func run(args []string, half string, asJSON bool) error {
	if len(args) != 1 || !slices.Contains([]string{"", "odd", "even"}, half) {
		return errors.New("usage: replay [--json] [--half odd|even] FILE, where each line of FILE is {feed, kind, from, to, times}")
	}
	traces, err := readTraces(args[0], half)
	if err != nil {
		return err
	}
	var all score
	kinds := map[string]score{}
	for _, t := range traces {
		one := replay(t)
		all, kinds[t.Kind] = all.plus(one), kinds[t.Kind].plus(one)
	}
	if all.items == 0 {
		return errors.New("no feed has an item after its first 14 days")
	}
	if asJSON {
		return json.NewEncoder(os.Stdout).Encode(all.figures())
	}
	return printTable(os.Stdout, kinds, all)
}

func printTable(out io.Writer, kinds map[string]score, all score) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "\tfeeds\titems\trequests/feed/day\titem mean, min\tfeed mean, min\t")
	row := func(name string, s score, f figures) {
		fmt.Fprintf(table, "%s\t%d\t%d\t%.1f\t%.1f\t%.1f\t\n", name, s.feeds, s.items, f.Requests, f.ItemMean, f.FeedMean)
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		row(kind, kinds[kind], kinds[kind].figures())
	}
	row("all", all, all.figures())
	row("fixed interval", all, all.figures().fixed())
	return table.Flush()
}
