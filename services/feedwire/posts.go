package main

import (
	"cmp"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/calls"
)

func init() {
	state := filter{
		flag: "state", parameter: "state", complete: oneOf(calls.PostStates...),
		help: "only those in this `state`: waiting, posted, failed, unsure, skipped, cancelled or trashed",
	}
	list := listing[calls.Post]{
		path: "/posts", limit: recentListed, empty: "There are no posts. A webhook's are listed only until they are delivered; feedwire journal has the rest.",
		filters: []filter{state, byFeed, by("item", nil), byAutomation, byAccount},
		columns: "id, state, updated, feed, title, reason or link",
		row: func(p calls.Post) []string {
			return []string{p.ID, string(p.State), terminal.Relative(p.Updated), p.Feed, terminal.Short(p.Title, titleWidth), cmp.Or(p.Reason, p.Link)}
		},
	}
	posts := list.on(&cobra.Command{
		Use:   "posts",
		Short: "List posts, newest first, and retry or discard them",
		Example: `  feedwire posts --state failed
  feedwire posts --state failed --limit 0 --json | jq -r '.[].id' | xargs feedwire posts retry`,
	})
	act := actions{"posts", http.MethodPost, "toots.3k9x2m4q7b1c"}
	posts.AddCommand(
		list.on(&cobra.Command{Use: "list", Short: "List posts, newest first", Example: "  feedwire posts list --state waiting"}),
		act.command("retry", "Queued", "Send failed, unsure, skipped or waiting posts as soon as their account can"),
		act.command("discard", "Discarded", "Give posts up"))
	commands = append(commands, posts)
}
