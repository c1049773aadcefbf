package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/feedwire/terminal"
)

// A listing is one of the API's lists as a table.
type listing[Item any] struct {
	path    string // With {id} for the command's argument.
	filters []filter
	limit   int // Zero is all.
	columns string
	row     func(Item) []string
	empty   string // What to do next.
}

// A filter is a flag that becomes a query parameter.
type filter struct {
	flag, parameter, help string
	isSwitch              bool
	complete              cobra.CompletionFunc
}

func by(name string, complete cobra.CompletionFunc) filter {
	return filter{flag: name, parameter: name, help: "only those of this `" + name + "`", complete: complete}
}

func searchIn(what string) filter {
	return filter{flag: "search", parameter: "q", help: "only those with this `text` in their " + what}
}

// addFilters gives a command flags, and returns what makes a query of those that were used.
func addFilters(command *cobra.Command, filters ...filter) func() url.Values {
	for _, f := range filters {
		if f.isSwitch {
			command.Flags().Bool(f.flag, false, f.help)
		} else {
			command.Flags().String(f.flag, "", f.help)
		}
		if f.complete != nil {
			cobra.CheckErr(command.RegisterFlagCompletionFunc(f.flag, f.complete))
		}
	}
	return func() url.Values {
		query := url.Values{}
		for _, f := range filters {
			if given := command.Flags().Lookup(f.flag); given.Changed {
				query.Set(f.parameter, given.Value.String())
			}
		}
		return query
	}
}

// on makes a command print the list.
func (l listing[Item]) on(command *cobra.Command) *cobra.Command {
	query := addFilters(command, l.filters...)
	command.Flags().IntVarP(&l.limit, "limit", "n", l.limit, "the most to list, or 0 for all")
	command.Args = cobra.ExactArgs(strings.Count(l.path, "{id}"))
	command.RunE = func(command *cobra.Command, args []string) error {
		if l.limit < 0 {
			return errors.New("--limit cannot be negative; 0 lists all")
		}
		path := strings.Replace(l.path, "{id}", url.PathEscape(strings.Join(args, "")), 1)
		items, more, err := remote.List(command.Context(), path, query(), l.limit)
		switch {
		case err != nil:
			return err
		case more:
			defer command.PrintErrln("There are more; --limit 0 lists them all.")
		case len(items) > 0 || wantsJSON(command):
		case len(query()) > 0:
			command.PrintErrln("Nothing matches.")
			return nil
		default:
			command.PrintErrln(l.empty)
			return nil
		}
		return l.print(command, items)
	}
	return withJSON(command)
}

func (l listing[Item]) print(command *cobra.Command, items []json.RawMessage) error {
	if wantsJSON(command) {
		return terminal.JSON(command.OutOrStdout(), items)
	}
	rows := [][]string{strings.Split(strings.ToUpper(l.columns), ", ")}
	for _, raw := range items {
		var item Item
		if err := json.Unmarshal(raw, &item); err != nil {
			return fmt.Errorf("read the server's answer: %w", err)
		}
		rows = append(rows, l.row(item))
	}
	return terminal.Table(command.OutOrStdout(), rows)
}

// titleWidth keeps one long title from pushing the other columns off the screen.
const titleWidth = 50

// said is a cell that has text only if something holds.
func said(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}
