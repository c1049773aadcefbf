package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/feedwire/feedwire/shared/catalog"
)

// editedKind is the annotation of a command whose help lists a kind's keys.
const editedKind = "edits"

// groups order the root's help.
var groups = []struct {
	title    string
	commands []string
}{
	{"Run:", []string{"serve", "once"}},
	{"Manage a running feedwire:", []string{"feeds", "accounts", "automations", "outputs", "settings"}},
	{"Watch it work:", []string{"status", "tail", "journal", "posts", "preview", "nats-url"}},
	{"Keep its data safe:", []string{"backup", "restore"}},
	{"Try things out, with no server:", []string{"check", "diff", "validate", "schema"}},
}

// isRelevant says whether a command's help shows a global flag. Every command accepts them all.
func isRelevant(flag, command string) bool {
	switch command {
	case "serve":
		return flag != "server"
	case "once", "restore":
		return !slices.Contains([]string{"server", "listen", "nats-listen", "only"}, flag)
	case "validate":
		return flag == "config"
	case "check", "diff", "schema", "version", "completion":
		return false
	}
	return flag == "data" || flag == "server"
}

// organise adds the commands to the root in groups, and has each explain its own misuse.
func organise(root *cobra.Command, commands []*cobra.Command) {
	cobra.EnableCommandSorting = false
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, name := range group.commands {
			command := commands[slices.IndexFunc(commands, func(c *cobra.Command) bool { return c.Name() == name })]
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	for _, command := range commands {
		if explainMisuse(command); command.GroupID == "" {
			root.AddCommand(command)
		}
	}
	root.SetFlagErrorFunc(misused)
	plainHelp := root.HelpFunc()
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		top, _, _ := strings.Cut(strings.TrimPrefix(command.CommandPath(), root.Name()+" "), " ")
		root.PersistentFlags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = !isRelevant(flag.Name, top) })
		if kind, edits := command.Annotations[editedKind]; edits {
			command.Long = cmp.Or(command.Long, command.Short+".") + "\n\n" + describeKeys(catalog.Kind(kind))
		}
		plainHelp(command, args)
	})
}

func explainMisuse(command *cobra.Command) {
	if check := command.Args; check != nil {
		command.Args = func(command *cobra.Command, args []string) error {
			if command.HasSubCommands() && len(args) > 0 {
				return fmt.Errorf("there is no command %q; %s --help lists them", args[0], command.CommandPath())
			}
			return misused(command, check(command, args))
		}
	}
	for _, inner := range command.Commands() {
		explainMisuse(inner)
	}
}

// misused adds the right use to an error, if there is one.
func misused(command *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\nUsage: %s\nSee %s --help.", err, command.UseLine(), command.CommandPath()) //nolint:revive,staticcheck // It is printed as it is.
}
