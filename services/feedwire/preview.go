package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/catalog"
)

func init() {
	const kind = catalog.KindAutomations
	command := takesFields(kind, &cobra.Command{
		Use:   "preview [AUTOMATION] [KEY=VALUE...]",
		Short: "Show what an automation would send for a feed's current items",
		Long:  "Show what an automation would send for a feed's current items.\nFields try out a change, or a new automation. Nothing is sent or saved.",
		Example: `  feedwire preview announce
  feedwire preview announce template='New: {{.title}} {{.url}}'
  feedwire preview feeds=blog accounts=toots filter='"go" in categories'`,
		ValidArgsFunction: firstThen(byAutomation.complete, keysOf(kind)),
	})
	query := addFilters(command, filter{flag: "feed", parameter: "feed", help: "use the items of this `feed`", complete: byFeed.complete})
	limit := command.Flags().IntP("limit", "n", 3, "how many items of each feed to try")
	command.RunE = func(command *cobra.Command, args []string) error {
		id, assignments := splitName(args)
		parameters := "?limit=" + strconv.Itoa(*limit) + "&" + query().Encode()
		var page admin.Page[admin.PreviewItem]
		var err error
		switch isDraft := len(assignments) > 0 || command.Flags().Changed("file"); {
		case isDraft:
			page, err = previewDraft(command, id, assignments, parameters)
		case id == "":
			err = misused(command, errors.New("name an automation"))
		default:
			err = remote.Get(command.Context(), pathOf(kind, id)+"/preview"+parameters, &page)
		}
		switch {
		case err != nil:
			return err
		case wantsJSON(command):
			return terminal.JSON(command.OutOrStdout(), page.Items)
		case len(page.Items) == 0:
			command.PrintErrln("There are no items to try; name a feed that has some with --feed.")
		}
		for _, item := range page.Items {
			printPreview(command.OutOrStdout(), item)
		}
		return nil
	}
	commands = append(commands, command)
}

func previewDraft(command *cobra.Command, id string, assignments []string, parameters string) (page admin.Page[admin.PreviewItem], err error) {
	fields := map[string]any{}
	if id != "" {
		err = remote.Get(command.Context(), pathOf(catalog.KindAutomations, id), &fields)
	}
	if err == nil {
		err = editFields(command, catalog.KindAutomations, fields, assignments)
	}
	if err == nil {
		err = remote.Call(command.Context(), http.MethodPost, "/preview"+parameters, fields, &page)
	}
	return page, err
}

func printPreview(out io.Writer, item admin.PreviewItem) {
	fmt.Fprintf(out, "%s: %s\n", item.Feed, terminal.Line(cmp.Or(item.Title, item.URL)))
	if !item.Selected {
		fmt.Fprintf(out, "  not selected: %s\n", terminal.Line(cmp.Or(item.Error, "the filter does not match")))
	}
	for _, post := range item.Posts {
		if post.Error != "" {
			fmt.Fprintf(out, "  to %s, it would fail: %s\n", post.Account, terminal.Line(post.Error))
			continue
		}
		length := said(post.Limit > 0, fmt.Sprintf(" (%d of %d)", post.Length, post.Limit))
		text := cmp.Or(post.Text, post.Body) + said(post.Image != "", "\n[image: "+post.Image+"]")
		fmt.Fprintf(out, "  to %s%s:\n    %s\n", post.Account, length, terminal.Lines(text, "    "))
	}
	fmt.Fprintln(out)
}
