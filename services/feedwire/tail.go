package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/event"
)

func init() {
	command := withJSON(&cobra.Command{
		Use:   "tail",
		Short: "Print each event as it happens",
		Long:  "Print each event as it happens, until interrupted. If the server restarts, go on from the last event printed.",
		Example: `  feedwire tail
  feedwire tail --feed blog --replay --json | jq .data.item.title`,
		Args: cobra.NoArgs,
	})
	query := addFilters(command, byFeed)
	replay := command.Flags().Bool("replay", false, "begin with the events that are kept")
	command.RunE = func(command *cobra.Command, _ []string) error {
		return remote.Follow(command.Context(), query().Get("feed"), said(*replay, "0"), func(eventJSON []byte) error {
			if wantsJSON(command) {
				return terminal.RawJSON(command.OutOrStdout(), eventJSON)
			}
			var e event.Event
			err := json.Unmarshal(eventJSON, &e)
			if err == nil {
				_, err = fmt.Fprintln(command.OutOrStdout(), eventLine(e))
			}
			return err
		})
	}
	commands = append(commands, command)
}
