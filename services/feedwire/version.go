package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/shared/version"
)

func init() {
	commands = append(commands, &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { fmt.Println("feedwire", version.String()) },
	})
}
