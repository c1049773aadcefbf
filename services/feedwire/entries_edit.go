package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/feedwire/assign"
	"github.com/feedwire/feedwire/services/feedwire/client"
	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/services/publisher"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/schema"
)

func fieldsOf(kind catalog.Kind) *schema.Schema {
	return schema.Entry(kind, publisher.Rules().AccountTypes)
}

// takesFields readies a command for editFields, and explains the keys in its help.
func takesFields(kind catalog.Kind, command *cobra.Command) *cobra.Command {
	command.Flags().StringP("file", "f", "", "read fields from a YAML or JSON `file`, or with - from standard input")
	command.Annotations = map[string]string{editedKind: string(kind)}
	return withJSON(command)
}

func describeKeys(kind catalog.Kind) string {
	var rows [][]string
	schema.Walk(fieldsOf(kind), func(path string, field *schema.Schema) {
		if choices := strings.Join(choicesOf(field), ", "); field.Description != "" {
			rows = append(rows, []string{"  " + path, field.Description + said(choices != "", ": "+choices)})
		}
	})
	slices.SortFunc(rows, slices.Compare)
	var keys strings.Builder
	_ = terminal.Table(&keys, rows)
	return assign.Help + "\n\nKeys:\n" + keys.String() + said(kind == catalog.KindAccounts, "\nfeedwire accounts types explains each network's keys.")
}

// editFields applies --file, and then the assignments.
func editFields(command *cobra.Command, kind catalog.Kind, fields map[string]any, assignments []string) error {
	if name, _ := command.Flags().GetString("file"); name != "" {
		text, err := readInput(command, name)
		if err != nil {
			return err
		}
		value, err := assign.ParseYAML(text)
		given, isMap := value.(map[string]any)
		if !isMap {
			return fmt.Errorf("%s: %w", name, cmp.Or(err, errors.New("expected the keys and values of one entry")))
		}
		maps.Copy(fields, given)
	}
	input := func(key string) ([]byte, error) { return terminal.Secret(command.Context(), key) }
	return assign.Editor{Schema: fieldsOf(kind), Input: input}.Apply(fields, assignments)
}

func readInput(command *cobra.Command, name string) ([]byte, error) {
	if name == "-" {
		return io.ReadAll(command.InOrStdin())
	}
	return os.ReadFile(name)
}

// splitName takes off the first argument, unless it is an assignment.
func splitName(args []string) (name string, assignments []string) {
	if len(args) == 0 || assign.Is(args[0]) {
		return "", args
	}
	return args[0], args[1:]
}

// newFields reads the arguments that describe a new entry. A feed may be named by its URL.
func newFields(command *cobra.Command, kind catalog.Kind, args []string) (map[string]any, error) {
	fields := map[string]any{}
	name, assignments := splitName(args)
	if kind == catalog.KindFeeds && strings.ContainsAny(name, "./:") {
		fields["url"] = name
	} else if name != "" {
		fields["id"] = name
	}
	return fields, editFields(command, kind, fields, assignments)
}

func addCommand(kind catalog.Kind, command *cobra.Command) *cobra.Command {
	checked := kind == catalog.KindFeeds
	var skipCheck bool
	if checked {
		command.Use = "add URL [KEY=VALUE...]"
		command.Long = "Add a feed, once it passes the feed check. Given a web page, find its feed."
		command.Flags().BoolVar(&skipCheck, "no-check", false, "add it even if it cannot be read now; needs an id")
	}
	command.ValidArgsFunction = firstThen(cobra.NoFileCompletions, keysOf(kind))
	command.RunE = func(command *cobra.Command, args []string) error {
		fields, err := newFields(command, kind, args)
		if err != nil {
			return err
		}
		if checked && !skipCheck {
			return save(command, kind, http.MethodPost, "/feeds", fields, "Already watching")
		}
		id, _ := fields["id"].(string)
		if id == "" {
			return fmt.Errorf("name the new %s, as in id=my-%[1]s", kind.Singular())
		}
		if err := remote.Get(command.Context(), pathOf(kind, id), nil); !client.IsNotFound(err) {
			return cmp.Or(err, fmt.Errorf("%s exists already; change it with feedwire %s set", catalog.Ref{Kind: kind, ID: id}, kind))
		}
		return save(command, kind, http.MethodPut, pathOf(kind, id)+said(skipCheck, "?check=false"), fields, "Changed")
	}
	return takesFields(kind, command)
}

func setCommand(kind catalog.Kind, command *cobra.Command) *cobra.Command {
	if command.ValidArgsFunction = keysOf(kind); kind != catalog.KindSettings {
		command.ValidArgsFunction = firstThen(idsOf(kind), keysOf(kind))
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		id, assignments := splitName(args)
		if (id == "") != (kind == catalog.KindSettings) || len(assignments) == 0 && !command.Flags().Changed("file") {
			return misused(command, errors.New("say what to change"))
		}
		var fields map[string]any
		if err := remote.Get(command.Context(), pathOf(kind, id), &fields); err != nil {
			return err
		}
		if err := editFields(command, kind, fields, assignments); err != nil {
			return err
		}
		return save(command, kind, http.MethodPut, pathOf(kind, id), fields, "Changed")
	}
	return takesFields(kind, command)
}

func save(command *cobra.Command, kind catalog.Kind, method, path string, fields map[string]any, ifItExisted string) error {
	var saved struct{ ID string }
	out, status, err := answered(command, method, path, fields, &saved)
	switch {
	case err != nil:
	case kind == catalog.KindSettings:
		fmt.Fprintln(out, "Changed the settings.")
	default:
		fmt.Fprintf(out, "%s %s %s.\n", cmp.Or(said(status == http.StatusCreated, "Added"), ifItExisted), kind.Singular(), saved.ID)
	}
	return err
}
