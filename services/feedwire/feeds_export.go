package main

import (
	"io"
	"net/http"
	"os"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/services/feedwire/terminal"
)

func exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write the feeds as OPML",
		Long: "Write the feeds as OPML, with projects as folders and without credentials.\n" +
			"Pages, sites and private feeds whose URL may hold a token are left out.",
		Example: `  feedwire feeds export feeds.opml
  feedwire feeds export --project company > company.opml`,
		Args: cobra.MaximumNArgs(1),
	}
	query := addFilters(command, byProject)
	command.RunE = func(command *cobra.Command, args []string) error {
		resp, err := remote.Open(command.Context(), http.MethodGet, "/export?"+query().Encode(), nil)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		list, err := io.ReadAll(resp.Body)
		if err != nil {
			return err
		}
		if count := resp.Header.Get(api.LeftOutHeader); count != "0" {
			command.PrintErrf("Left out %s: pages, sites and feeds whose URL may hold a token. Set private=false on a feed whose URL is public.\n", count)
		}
		if len(args) == 0 || args[0] == "-" {
			_, err = io.WriteString(command.OutOrStdout(), terminal.Lines(string(list), ""))
			return err
		}
		return os.WriteFile(args[0], list, 0o644)
	}
	return command
}
