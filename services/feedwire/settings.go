package main

import (
	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/shared/catalog"
)

func init() {
	commands = append(commands, family(&cobra.Command{Use: "settings", Short: "Manage the schedule, network limits and public URL"},
		showCommand(catalog.KindSettings, &cobra.Command{
			Use: "show", Short: "Show the settings that have been set", Example: "  feedwire settings show", Args: cobra.NoArgs,
		}),
		setCommand(catalog.KindSettings, &cobra.Command{
			Use: "set KEY=VALUE...", Short: "Change some settings, and keep the others",
			Example: `  feedwire settings set public_url=https://feeds.example.org
  feedwire settings set network.hosts.example.org.spacing=10s`,
		})))
}
