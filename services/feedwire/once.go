package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/feedwire/datadir"
	"github.com/feedwire/feedwire/services/poller"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/lease"
)

const readyRecheck = 5 * time.Millisecond

func init() {
	var mayInit bool
	var timeout string
	command := &cobra.Command{
		Use:   "once",
		Short: "Check what is due, send what is ready, and exit",
		Long: "For cron: check the feeds that are due, whatever schedule.mode says, send what is ready, and exit. It opens no port.\n" +
			"What does not fit into --timeout is kept for the next run. The exit status is not zero if a post failed or an account is paused.",
		Example: `  feedwire once --init --config feedwire.yaml
  */5 * * * * cd /srv/feedwire && feedwire once >/dev/null`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			limit, err := catalog.ParseDuration(timeout)
			if err != nil || limit == 0 {
				return fmt.Errorf("--timeout: %q is not a duration such as 30s or 5m", timeout)
			}
			return once(command.Context(), mayInit, limit.D())
		},
	}
	command.Flags().BoolVar(&mayInit, "init", false, "start with an empty data folder; the first run only remembers what is there")
	command.Flags().StringVar(&timeout, "timeout", "2m", "the longest `time` to check and send for")
	commands = append(commands, command)
}

func once(ctx context.Context, mayInit bool, timeout time.Duration) error {
	file, err := global.loadConfig()
	if err != nil {
		return err
	}
	if _, err := os.Stat(global.dir().NATS()); errors.Is(err, fs.ErrNotExist) && global.nats == "" && !mayInit {
		return fmt.Errorf("the data folder %s is empty, and a job that loses its folder between runs would never post; "+
			"name the right one with --data, or add --init for the first run only", global.data)
	}
	p := &process{}
	defer p.close()
	if err := p.lock(); errors.Is(err, datadir.ErrInUse) {
		fmt.Println("Another run is under way on this data folder, so there is nothing to do.")
		return nil
	} else if err != nil {
		return err
	}
	if err := p.open(ctx, file, ""); err != nil {
		return err
	}
	keeper, err := p.keeper(ctx, oneRunRoles(p))
	if err != nil {
		return err
	}

	r := run{admin: &admin.Admin{Bus: p.Bus, Catalog: p.Catalog}, started: time.Now(), timeout: timeout}
	ctx, stop := context.WithCancelCause(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		stop(keeper.Run(ctx))
	}()
	defer func() {
		stop(nil)
		<-stopped
	}()
	if err := r.work(ctx, keeper.Ready); err != nil {
		return err
	}
	return r.report(ctx)
}

// oneRunRoles leaves out the services that are of no use without a port.
func oneRunRoles(p *process) []lease.Role {
	others := slices.DeleteFunc(slices.Clone(allServices), func(s serviceEntry) bool {
		return s.name == "poller" || s.name == "websub" || s.name == "console"
	})
	return append(startServices(others, wiring{Env: p.Env, http: newEcho(), announce: func([]byte) {}}), poller.OneRunRole(p.Env))
}

// run is one round of checking and sending.
type run struct {
	admin   *admin.Admin
	started time.Time
	timeout time.Duration

	checks    calls.SyncResult
	outOfTime bool // For the checks.
}

func (r *run) work(ctx context.Context, ready func() bool) error {
	// Hosts that hang must leave some time to send what the others brought.
	checking, cancel := context.WithDeadline(ctx, r.started.Add(r.timeout*3/4))
	defer cancel()
	for !ready() && checking.Err() == nil {
		time.Sleep(readyRecheck)
	}
	var err error
	if r.checks, err = r.admin.Sync(checking, calls.SyncRequest{DueOnly: true, Wait: true}); errors.Is(err, context.DeadlineExceeded) {
		r.outOfTime, err = true, nil
	}
	if err == nil {
		err = r.admin.CatchUp(ctx, r.started.Add(r.timeout))
	}
	if ctx.Err() != nil {
		return fmt.Errorf("stopped early, keeping the rest for the next run: %w", context.Cause(ctx))
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil
	}
	return err
}
