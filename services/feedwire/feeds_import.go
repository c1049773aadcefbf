package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/opml"
)

func importCommand() *cobra.Command {
	command := withJSON(&cobra.Command{
		Use:   "import FILE",
		Short: "Add the feeds of an OPML file, or of a list of URLs",
		Long: "Add the feeds of an OPML file, or of a list with a URL on each line, without checking them first.\n" +
			"Folders become projects, and feeds that are watched already are skipped. The file - is standard input.\n" +
			"Each bad line is reported and the rest are added; the exit status is then not zero.",
		Example: `  feedwire feeds import subscriptions.opml
  feedwire feeds import urls.txt --project news --dry-run`,
		Args: cobra.ExactArgs(1),
	})
	query := addFilters(command,
		filter{flag: "project", parameter: "project", help: "put every feed in this `project`, whatever its folder", complete: byProject.complete},
		filter{flag: "allow-http", parameter: "allow_http", help: "fetch http:// addresses over plain HTTP", isSwitch: true},
		filter{flag: "paused", parameter: "paused", help: "add the feeds paused", isSwitch: true},
		filter{flag: "dry-run", parameter: "dry_run", help: "say what would be added, and add nothing", isSwitch: true})
	command.RunE = func(command *cobra.Command, args []string) error {
		list, err := readInput(command, args[0])
		if err != nil {
			return err
		}
		ctx := command.Context()
		stop := terminal.Progress(ctx, "Importing", func() terminal.Gauge {
			entries, _ := opml.Read(bytes.NewReader(list))
			return statusGauge(ctx, len(entries), func(status admin.Status) int { return status.Feeds })
		})
		var raw json.RawMessage
		err = remote.Call(ctx, http.MethodPost, "/import?"+query().Encode(), bytes.NewReader(list), &raw)
		if stop(); err != nil {
			return err
		}
		var result admin.ImportResult
		out, err := present(command, raw, &result)
		if err != nil {
			return err
		}
		return reportImport(command, out, args[0], result)
	}
	return command
}

func reportImport(command *cobra.Command, out io.Writer, file string, result admin.ImportResult) error {
	for _, bad := range result.Problems {
		command.PrintErrf("%s: line %d: %s\n", file, bad.Line, terminal.Line(bad.Problem))
	}
	for _, folder := range slices.Sorted(maps.Keys(result.Projects)) {
		if project := result.Projects[folder]; project != folder {
			fmt.Fprintf(out, "Folder %q is project %s.\n", folder, project)
		}
	}
	verb := "Added"
	if dryRun, _ := command.Flags().GetBool("dry-run"); dryRun {
		verb = "Would add"
	}
	fmt.Fprintf(out, "%s %s, skipping %s.\n", verb, english.Plural(result.Added, "feed", ""), english.Plural(result.Duplicates, "duplicate", ""))
	if result.Bad > 0 {
		return fmt.Errorf("%s could not be used; mend the file and import it again", english.Plural(result.Bad, "line", ""))
	}
	return nil
}
