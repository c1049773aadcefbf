package main

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/shared/catalog"
)

var byAutomation = by("automation", idsOf(catalog.KindAutomations))

func init() {
	act := actions{catalog.KindAutomations, http.MethodPost, "announce"}
	commands = append(commands, entryCommands[catalog.Automation]{
		kind: catalog.KindAutomations, short: "Manage which items are posted where", sample: "announce",
		list: listing[catalog.Automation]{
			filters: []filter{searchIn("id")},
			columns: "id, state, feeds, projects, accounts, filter",
			row: func(a catalog.Automation) []string {
				state := cmp.Or(said(a.Disabled, "disabled"), said(a.When != nil, "timed"), "active")
				return []string{a.ID, state, strings.Join(a.Feeds, ","), strings.Join(a.Projects, ","), strings.Join(a.Accounts, ","), a.Filter}
			},
		},
		adding:   []string{"announce feeds=blog accounts=toots,chat", "reminder projects=company accounts=toots when.after=7d"},
		changing: []string{`announce filter='"go" in categories'`, "announce template@post.tmpl"},
		more: []*cobra.Command{
			act.command("disable", "Disabled", "Stop automations from acting"),
			act.command("enable", "Enabled", "Let disabled automations act again"),
		},
	}.command())
}
