package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"
)

// report prints what the run did, and returns what the operator must act on.
func (r *run) report(ctx context.Context) error {
	status := r.admin.Status(ctx)
	if r.outOfTime {
		fmt.Print("Ran out of time for the checks; the rest stay due. ")
	} else {
		fmt.Print(describeChecks(r.checks), " ")
	}
	fmt.Printf("%s waiting.\n", english.Plural(status.Posts.Waiting, "post is", "posts are"))
	if status.Feeds == 0 {
		slog.Warn("there are no feeds; name a configuration file with --config")
	}
	for _, warning := range status.Warnings {
		slog.Warn(warning)
	}

	accounts, err := r.admin.AccountStatuses(ctx)
	problems := []error{err}
	for _, id := range slices.Sorted(maps.Keys(accounts)) {
		if account := accounts[id]; account.Paused != "" {
			problems = append(problems, fmt.Errorf("account %s is paused: %s", id, account.Paused))
		} else if account.LastFailed.After(r.started) {
			problems = append(problems, fmt.Errorf("a post to %s failed; start feedwire serve, and see why with feedwire posts", id))
		}
	}
	return errors.Join(problems...)
}
