package main

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

var byAccount = by("account", idsOf(catalog.KindAccounts))

type listedAccount struct {
	ID, Type string
	Disabled bool
	Status   calls.AccountStatus
}

func init() {
	act := actions{catalog.KindAccounts, http.MethodPost, "toots"}
	commands = append(commands, entryCommands[listedAccount]{
		kind: catalog.KindAccounts, short: "Manage the webhooks and social accounts that are posted to", sample: "toots",
		list: listing[listedAccount]{
			filters: []filter{searchIn("id")},
			columns: "id, type, waiting, failed, unsure, last post, state",
			row: func(a listedAccount) []string {
				s := a.Status
				state := cmp.Or(said(a.Disabled, "disabled"), said(s.Paused != "", "paused: "+s.Paused), "active")
				return []string{a.ID, a.Type, strconv.Itoa(s.Waiting), strconv.Itoa(s.Failed), strconv.Itoa(s.Unsure), terminal.Relative(s.LastPost), state}
			},
		},
		adding:   []string{"toots type=mastodon url=https://mastodon.example token@-", "chat type=discord url@env:DISCORD_WEBHOOK"},
		changing: []string{"toots spacing=5m", "toots token@token.txt"},
		more: []*cobra.Command{
			accountTypesCommand(), testAccountCommand(),
			act.command("resume", "Resumed", "Lift the pause that rejected credentials put on accounts"),
			act.command("disable", "Disabled", "Stop posting to accounts"),
			act.command("enable", "Enabled", "Post to disabled accounts again"),
		},
	}.command())
}

func accountTypesCommand() *cobra.Command {
	return withJSON(&cobra.Command{
		Use: "types", Short: "List the networks, and the keys that each takes", Example: "  feedwire accounts types", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var types admin.Page[catalog.AccountType]
			if err := remote.Get(command.Context(), "/account-types", &types); err != nil {
				return err
			}
			if wantsJSON(command) {
				return terminal.JSON(command.OutOrStdout(), types.Items)
			}
			rows := [][]string{{"TYPE", "KEY", "REQUIRED", "SECRET", "MEANING"}}
			for _, t := range types.Items {
				for _, f := range t.Fields {
					rows = append(rows, []string{t.Type, f.Name, said(f.Required, "yes"), said(f.Secret, "yes"), f.Help})
				}
			}
			return terminal.Table(command.OutOrStdout(), rows)
		},
	})
}

func testAccountCommand() *cobra.Command {
	return takesID(catalog.KindAccounts, &cobra.Command{
		Use: "test ID", Short: "Check an account's credentials, without posting", Example: "  feedwire accounts test toots",
		RunE: func(command *cobra.Command, args []string) error {
			var test api.AccountTest
			out, _, err := answered(command, http.MethodPost, pathOf(catalog.KindAccounts, args[0])+"/test", nil, &test)
			if err != nil {
				return err
			}
			if !test.OK {
				return fmt.Errorf("account %s does not work: %s", args[0], test.Error)
			}
			_, err = fmt.Fprintf(out, "Account %s works: %s\n", args[0], terminal.Line(test.Identity))
			return err
		},
	})
}
