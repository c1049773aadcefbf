package main

import (
	"cmp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

type listedOutput struct {
	ID     string
	Status *calls.OutputStatus // Nil while the composer is down.
}

func init() {
	commands = append(commands, entryCommands[listedOutput]{
		kind: catalog.KindOutputs, short: "Manage the feeds that are composed from others", sample: "best-of",
		list: listing[listedOutput]{
			filters: []filter{searchIn("id")},
			columns: "id, items, orphans, state, url",
			row: func(o listedOutput) []string {
				s := o.Status
				if s == nil {
					return []string{o.ID, "", "", "unknown", ""}
				}
				return []string{o.ID, strconv.Itoa(s.Items), strconv.Itoa(s.Orphans), cmp.Or(said(s.Validation.Valid, "valid"), "invalid"), s.URLs["rss"]}
			},
		},
		adding:   []string{`best-of feeds=blog,news title="Best of"`, "show --file podcast.yaml"},
		changing: []string{`best-of filter='title contains "Interview"'`, `best-of exclude:='[{feed: blog, item: "https://blog.example.org/42"}]'`},
		more:     []*cobra.Command{outputItemsCommand()},
	}.command())
}

func outputItemsCommand() *cobra.Command {
	return listing[calls.OutputItem]{
		path: "/outputs/{id}/items", limit: recentListed, empty: "The output's sources have no items yet; feedwire feeds sync reads them.",
		filters: []filter{byFeed, searchIn("title"), {flag: "chosen", parameter: "chosen", help: "only those that the output has", isSwitch: true}},
		columns: "published, feed, item, title, chosen, why",
		row: func(i calls.OutputItem) []string {
			why := i.Reason + said(i.Orphaned, "; orphaned") + said(i.Overridden, "; overridden")
			return []string{terminal.Time(i.Published), i.Feed, i.ID, terminal.Short(i.Title, titleWidth), cmp.Or(said(i.Chosen, "yes"), "no"), why}
		},
	}.on(&cobra.Command{
		Use: "items ID", Short: "List the items that an output has or could have", Example: "  feedwire outputs items best-of --chosen",
		ValidArgsFunction: firstThen(idsOf(catalog.KindOutputs), cobra.NoFileCompletions),
	})
}
