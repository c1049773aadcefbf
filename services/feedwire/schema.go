package main

import (
	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/services/publisher"
	"github.com/feedwire/feedwire/shared/schema"
)

func init() { commands = append(commands, schemaCommand()) }

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of the configuration file",
		Long: "Print the JSON Schema of the configuration file. Many editors complete and check a file that begins with:\n" +
			"  # yaml-language-server: $schema=feedwire.schema.json",
		Example: "  feedwire schema > feedwire.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return terminal.JSON(command.OutOrStdout(), schema.Config(publisher.Rules().AccountTypes))
		},
	}
}
