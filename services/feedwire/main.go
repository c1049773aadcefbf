// Command feedwire watches feeds and publishes their changes.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/version"
)

// commands is filled by each command's own file.
var commands []*cobra.Command

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	// Gives the runtime the cgroup's limit, unless GOMEMLIMIT is set. Having neither is no fault.
	_, _ = memlimit.Set(memlimit.WithLogger(slog.New(slog.DiscardHandler)))

	root := &cobra.Command{
		Use: "feedwire",
		Long: `feedwire watches feeds and pages, and publishes what is new, updated or deleted.

On the server's machine, commands find it through its data folder. Elsewhere, give
--server and set FEEDWIRE_TOKEN. Each global flag is also FEEDWIRE_<NAME> in the environment.`,
		Example: `  feedwire serve https://blog.example.org
  feedwire accounts add toots type=mastodon url=https://mastodon.example token@-
  feedwire automations add announce feeds='*' accounts=toots`,
		SilenceUsage:  true,
		SilenceErrors: true,
		Version:       version.String(),

		PersistentPreRunE: func(*cobra.Command, []string) error {
			if err := global.readEnvironment(); err != nil {
				return err
			}
			return startLogging(global.logFormat, global.logLevel)
		},
	}
	global.register(root.PersistentFlags())
	organise(root, commands)
	if err := root.ExecuteContext(ctx); err != nil {
		if global.logFormat == "json" {
			slog.Error(err.Error())
		} else {
			fmt.Fprintln(os.Stderr, "feedwire:", terminal.Lines(err.Error(), ""))
		}
		os.Exit(1)
	}
}
