package main

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/catalog"
)

// entryCommands is what one of the four kinds adds to list, show, add, set and remove.
type entryCommands[Item any] struct {
	kind             catalog.Kind
	short            string
	list             listing[Item]
	sample           string // An id, for the examples.
	adding, changing []string
	more             []*cobra.Command
}

func (e entryCommands[Item]) command() *cobra.Command {
	kind, one := e.kind, "one "+e.kind.Singular()
	example := func(verb string, arguments ...string) string {
		start := "  feedwire " + string(kind) + " " + verb + " "
		return start + strings.Join(arguments, "\n"+start)
	}
	e.list.path, e.list.empty = "/"+string(kind), "There are no "+string(kind)+" yet. Add one with:\n"+example("add", e.adding[0])
	subcommands := []*cobra.Command{
		e.list.on(&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List the " + string(kind), Example: example("list", "--search "+e.sample, "--json")}),
		showCommand(kind, &cobra.Command{Use: "show ID", Args: cobra.ExactArgs(1), Short: "Show " + one + ", without its secrets", Example: example("show", e.sample)}),
		addCommand(kind, &cobra.Command{Use: "add ID KEY=VALUE...", Short: "Add " + one, Example: example("add", e.adding...)}),
		setCommand(kind, &cobra.Command{Use: "set ID KEY=VALUE...", Short: "Change some fields, and keep the others", Example: example("set", e.changing...)}),
		actions{kind, http.MethodDelete, e.sample}.command("remove", "Removed", "Remove "+string(kind)),
	}
	return family(&cobra.Command{Use: string(kind), Aliases: []string{kind.Singular()}, Short: e.short}, append(subcommands, e.more...)...)
}

// family makes a command of subcommands, which fails on one that it does not have.
func family(parent *cobra.Command, subcommands ...*cobra.Command) *cobra.Command {
	parent.AddCommand(subcommands...)
	parent.Args = cobra.NoArgs
	parent.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	return parent
}

func showCommand(kind catalog.Kind, command *cobra.Command) *cobra.Command {
	command.ValidArgsFunction = firstThen(idsOf(kind), cobra.NoFileCompletions)
	command.RunE = func(command *cobra.Command, args []string) error {
		var fields map[string]any
		out, _, err := answered(command, http.MethodGet, pathOf(kind, strings.Join(args, "")), nil, &fields)
		if err != nil {
			return err
		}
		if status, has := fields["status"].(map[string]any); has {
			delete(status, "rhythm") // 168 numbers, which the console draws.
		}
		return terminal.Fields(out, fields, fieldsOf(kind).PropertyOrder)
	}
	return withJSON(command)
}

// actions makes the commands that do one thing to each id given.
type actions struct {
	kind   catalog.Kind
	method string
	sample string
}

func (a actions) command(verb, done, short string) *cobra.Command {
	return &cobra.Command{
		Use:               verb + " ID...",
		Short:             short,
		Example:           fmt.Sprintf("  feedwire %s %s %s", a.kind, verb, a.sample),
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: idsOf(a.kind),
		RunE: func(command *cobra.Command, ids []string) error {
			var problems []error
			for _, id := range ids {
				err := remote.Call(command.Context(), a.method, pathOf(a.kind, id)+said(a.method == http.MethodPost, "/"+verb), nil, nil)
				if problems = append(problems, err); err == nil {
					fmt.Fprintf(command.OutOrStdout(), "%s %s %s.\n", done, a.kind.Singular(), id)
				}
			}
			return errors.Join(problems...)
		},
	}
}
