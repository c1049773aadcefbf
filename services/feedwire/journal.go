package main

import (
	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/journal"
)

// recentListed is how much of a list that is newest first is shown unless more is asked for.
const recentListed = 50

func init() {
	commands = append(commands, listing[journal.Entry]{
		path: "/journal", limit: recentListed, empty: "The journal is empty. It records failed checks, and what each automation does with each item.",
		filters: []filter{byFeed, by("item", nil), byAutomation, byAccount, by("outcome", nil)},
		columns: "time, outcome, feed, automation, account, title, reason",
		row: func(e journal.Entry) []string {
			return []string{terminal.Time(e.Time), e.Outcome, e.Feed, e.Automation, e.Account, terminal.Short(e.Title, titleWidth), e.Reason}
		},
	}.on(&cobra.Command{
		Use:   "journal",
		Short: "List what was decided and why, newest first",
		Example: `  feedwire journal --feed blog
  feedwire journal --account toots --outcome skipped`,
	}))
}
