package main

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/schema"
)

// idsAt completes the ids of one of the API's lists. A server that is down offers none.
func idsAt(path string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, begun string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
		items, _, _ := remote.List(command.Context(), path, url.Values{"q": {begun}}, admin.MaxLimit)
		for _, raw := range items {
			var item struct{ ID string }
			if json.Unmarshal(raw, &item) == nil && strings.HasPrefix(item.ID, begun) && !slices.Contains(args, item.ID) {
				ids = append(ids, item.ID)
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}

func idsOf(kind catalog.Kind) cobra.CompletionFunc { return idsAt("/" + string(kind)) }

// takesID is for a command whose only argument is an entry's id.
func takesID(kind catalog.Kind, command *cobra.Command) *cobra.Command {
	command.Args, command.ValidArgsFunction = cobra.ExactArgs(1), firstThen(idsOf(kind), cobra.NoFileCompletions)
	return withJSON(command)
}

func oneOf[T ~string](choices ...T) cobra.CompletionFunc {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

// firstThen completes the first argument one way, and the others another.
func firstThen(first, others cobra.CompletionFunc) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, begun string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return first(command, args, begun)
		}
		return others(command, args, begun)
	}
}

// keysOf completes a kind's keys, and after the = a key's choices.
func keysOf(kind catalog.Kind) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, begun string) (words []cobra.Completion, _ cobra.ShellCompDirective) {
		fields := fieldsOf(kind)
		key, _, hasValue := strings.Cut(begun, "=")
		if field, _ := schema.Find(fields, key); hasValue && field != nil {
			for _, choice := range choicesOf(field) {
				words = append(words, key+"="+choice)
			}
			return words, cobra.ShellCompDirectiveNoFileComp
		}
		schema.Walk(fields, func(path string, _ *schema.Schema) {
			if field, _ := schema.Find(fields, path); field != nil && field.Description != "" && strings.HasPrefix(path, begun) {
				words = append(words, cobra.CompletionWithDesc(path+"=", field.Description))
			}
		})
		slices.Sort(words)
		return slices.Compact(words), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
}

func choicesOf(field *schema.Schema) (choices []string) {
	for _, choice := range schema.Element(field).Enum {
		choices = append(choices, choice.(string))
	}
	return choices
}
