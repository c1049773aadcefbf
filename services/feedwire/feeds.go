package main

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/fetch"
)

var (
	byFeed    = by("feed", idsOf(catalog.KindFeeds))
	byProject = by("project", idsAt("/projects"))
)

func init() {
	health := filter{flag: "health", parameter: "health", help: "only those in this `state`: failing or paused", complete: oneOf(calls.HealthFailing, calls.HealthPaused)}
	act := actions{catalog.KindFeeds, http.MethodPost, "blog"}
	commands = append(commands, entryCommands[admin.FoundFeed]{
		kind: catalog.KindFeeds, short: "Manage the feeds, pages and sites that are watched", sample: "blog",
		list: listing[admin.FoundFeed]{
			filters: []filter{searchIn("id or URL"), byProject, health},
			columns: "id, project, health, last check, next check, title or error",
			row: func(f admin.FoundFeed) []string {
				s := f.Status
				about := cmp.Or(s.Unknown, s.Error, terminal.Short(s.Title, titleWidth), fetch.Redact(f.URL))
				return []string{f.ID, f.Project, string(s.Health), terminal.Relative(s.LastCheck), terminal.Relative(s.NextCheck), about}
			},
		},
		adding: []string{
			"https://blog.example.org", "https://example.org/private.xml id=staff auth.username=me auth.password@-",
			"https://example.org/pricing id=pricing kind=page selector=main",
		},
		changing: []string{"blog every=daily project=company", "blog every="},
		more: []*cobra.Command{
			syncCommand(),
			act.command("pause", "Paused", "Stop checking feeds"),
			act.command("resume", "Resumed", "Check paused feeds again"),
			importCommand(), exportCommand(), feedItemsCommand(), projectsCommand(), remoteCheckCommand(),
			act.command("resubscribe", "Asked the hub again for", "Ask feeds' hubs for a subscription again"),
		},
	}.command())
}

func feedItemsCommand() *cobra.Command {
	return takesID(catalog.KindFeeds, &cobra.Command{
		Use: "items ID", Short: "List a feed's items, with what happened to each", Example: "  feedwire feeds items blog",
		RunE: func(command *cobra.Command, args []string) error {
			var found admin.FeedItems
			out, _, err := answered(command, http.MethodGet, pathOf(catalog.KindFeeds, args[0])+"/items", nil, &found)
			if err != nil {
				return err
			}
			rows := [][]string{{"PUBLISHED", "TITLE", "WHAT HAPPENED"}}
			for _, item := range found.Items {
				var outcomes []string
				for _, o := range item.Outcomes {
					outcomes = append(outcomes, cmp.Or(o.Account, o.Automation)+": "+o.Outcome+said(o.Reason != "", ", "+o.Reason))
				}
				rows = append(rows, []string{terminal.Time(item.Published), terminal.Short(item.Title, titleWidth), strings.Join(outcomes, "; ")})
			}
			if found.Error != "" {
				command.PrintErrln("These are only the items that the journal has:", terminal.Line(found.Error))
			}
			return terminal.Table(out, rows)
		},
	})
}

func projectsCommand() *cobra.Command {
	return listing[admin.Project]{
		path: "/projects", columns: "project, feeds", empty: "No feed has a project. Give it one with: feedwire feeds set ID project=NAME",
		row: func(p admin.Project) []string { return []string{p.ID, strconv.Itoa(p.Feeds)} },
	}.on(&cobra.Command{Use: "projects", Short: "List the projects", Example: "  feedwire feeds projects"})
}

func remoteCheckCommand() *cobra.Command {
	return takesFields(catalog.KindFeeds, &cobra.Command{
		Use: "check URL [KEY=VALUE...]", Short: "Have the server check a feed, without adding it",
		Example: "  feedwire feeds check https://example.org/private.xml auth.bearer@env:TOKEN",
		Args:    cobra.MinimumNArgs(1), ValidArgsFunction: firstThen(cobra.NoFileCompletions, keysOf(catalog.KindFeeds)),
		RunE: func(command *cobra.Command, args []string) error {
			fields, err := newFields(command, catalog.KindFeeds, args)
			if err != nil {
				return err
			}
			var report feed.Report
			out, _, err := answered(command, http.MethodPost, "/check", fields, &report)
			if err != nil {
				return err
			}
			verdict := fmt.Sprintf("%q has %s%s.", report.Title, english.Plural(len(report.Items), "item", ""), said(report.FoundAt != "", ", at "+report.FoundAt))
			_, err = fmt.Fprintln(out, terminal.Lines(strings.Join(append([]string{verdict}, report.Warnings...), "\n"), "  - "))
			return err
		},
	})
}
