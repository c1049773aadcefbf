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

	"github.com/feedwire/feedwire/shared/version"
)

// commands is filled by each command's own file.
var commands []*cobra.Command

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))

	// Gives the runtime the cgroup's limit, unless GOMEMLIMIT is set. Having neither is no fault.
	_, _ = memlimit.Set(memlimit.WithLogger(slog.New(slog.DiscardHandler)))

	root := &cobra.Command{
		Use:           "feedwire",
		Short:         "Watch feeds, and publish what is new, updated or deleted",
		SilenceUsage:  true,
		SilenceErrors: true,
		Version:       version.String(),

		PersistentPreRunE: func(*cobra.Command, []string) error { return global.readEnvironment() },
	}
	global.register(root.PersistentFlags())
	root.AddCommand(commands...)
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "feedwire:", err)
		os.Exit(1)
	}
}
