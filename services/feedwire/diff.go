package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/services/differ/changes/replay"
	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/event"
)

func init() { commands = append(commands, diffCommand()) }

func diffCommand() *cobra.Command {
	var (
		versions = replay.Feed{ID: "diff"}
		now      time.Time
		step     time.Duration
		updates  string
	)
	cmd := &cobra.Command{
		Use:   "diff FILE...",
		Short: "Show the events that successive versions of a feed give",
		Long: `Runs successive versions of one feed through the differ, the first as the baseline,
and prints the events as JSON lines. A version that is no feed is a failed check:
it is reported on standard error, and the run goes on.`,
		Example: `  feedwire diff monday.xml tuesday.xml --url https://blog.example.org/feed.xml
  feedwire diff captures/*.xml --explain`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if updates != "dated" && updates != "content" {
				return fmt.Errorf("--updates is %q: use dated or content", updates)
			}
			versions.Options.ContentUpdates = updates == "content"
			return diffFiles(&versions, files, cmp.Or(now, time.Now()), step, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&versions.Source.URL, "url", "", "the feed's `address`, against which relative links resolve")
	flags.TimeVar(&now, "now", time.Time{}, []string{time.RFC3339, time.DateOnly},
		"the `time` of the checks, such as 2026-03-20T09:00:00Z (default: the present)")
	flags.DurationVar(&step, "step", 0, "how far the clock moves from one version to the next")
	flags.StringVar(&updates, "updates", "dated", "dated, or content to also notice edits that carry no date")
	flags.BoolVar(&versions.Options.Explain, "explain", false, "give the reason for every item, on standard error")
	return cmd
}

func diffFiles(versions *replay.Feed, files []string, now time.Time, step time.Duration, stdout, stderr io.Writer) error {
	anyFeed := false
	for i, file := range files {
		body, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		at := now.Add(time.Duration(i) * step)
		result, err := versions.Poll(body, at)
		if err != nil {
			fmt.Fprintf(stderr, "%s: failed check: %v\n", file, terminal.Line(err.Error()))
			continue
		}
		anyFeed = true
		for _, decision := range result.Decisions {
			fmt.Fprintf(stderr, "%s: %s\n", file, describeDecision(decision))
		}
		result.Feed.ID = versions.ID
		for _, change := range result.Changes {
			e := event.Make(change.ID, change.Kind, at, event.Data{Feed: result.Feed, Via: event.Poll, Item: change.Item})
			if err := terminal.RawJSON(stdout, e.JSON()); err != nil {
				return err
			}
		}
	}
	if !anyFeed {
		return errors.New("none of the files is a feed")
	}
	return nil
}

func describeDecision(d changes.Decision) string {
	line := fmt.Sprintf("%-7s %s %q: %s", cmp.Or(d.Kind, "none"), d.ItemID, cmp.Or(d.Title, d.URL), d.Reason)
	if d.Match != "" {
		line += fmt.Sprintf(" (matched: %s)", d.Match)
	}
	return line
}
