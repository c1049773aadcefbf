package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

type syncOptions struct {
	project         string
	due, full, wait bool
}

func syncCommand() *cobra.Command {
	var o syncOptions
	command := withJSON(&cobra.Command{
		Use:   "sync [ID...]",
		Short: "Check feeds now",
		Long:  "Check some feeds, a project or all feeds now, within each host's limits.\nThe exit status is not zero if a check failed.",
		Example: `  feedwire feeds sync blog
  feedwire feeds sync --project company
  feedwire feeds sync --wait=false`,
		ValidArgsFunction: byFeed.complete,
		RunE:              o.run,
	})
	command.Flags().StringVar(&o.project, "project", "", "check the feeds of this `project`")
	command.Flags().BoolVar(&o.due, "due", false, "check only the feeds that are due")
	command.Flags().BoolVar(&o.full, "full", false, "check all of a site's pages, due or not")
	command.Flags().BoolVar(&o.wait, "wait", true, "wait for the results")
	command.MarkFlagsMutuallyExclusive("project", "due")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("project", byProject.complete))
	return command
}

func (o *syncOptions) paths(ids []string) (paths []string) {
	for _, id := range ids {
		paths = append(paths, pathOf(catalog.KindFeeds, id)+"/sync")
	}
	switch {
	case len(paths) > 0:
		return paths
	case o.project != "":
		return []string{"/projects/" + url.PathEscape(o.project) + "/sync"}
	case o.due:
		return []string{"/tick"}
	}
	return []string{"/sync"}
}

func (o *syncOptions) run(command *cobra.Command, ids []string) error {
	if len(ids) > 0 && (o.project != "" || o.due) {
		return misused(command, errors.New("name feeds, or use --project or --due, but not both"))
	}
	total, err := o.sync(command.Context(), ids)
	if err != nil {
		return err
	}
	raw, _ := json.Marshal(total)
	out, err := present(command, raw, &total)
	switch {
	case err != nil:
		return err
	case !o.wait:
		fmt.Fprintf(out, "Asked for a check of %s.\n", english.Plural(total.Feeds, "feed", ""))
	default:
		fmt.Fprintln(out, describeChecks(total))
	}
	if total.Failed > 0 {
		return fmt.Errorf("%s failed; see why with feedwire feeds list --health failing", english.Plural(total.Failed, "check", ""))
	}
	return nil
}

func (o *syncOptions) sync(ctx context.Context, ids []string) (total calls.SyncResult, err error) {
	var finished atomic.Int64
	defer terminal.Progress(ctx, "Checking", func() terminal.Gauge {
		if len(ids) > 0 {
			return func(context.Context) (int, int) { return int(finished.Load()), len(ids) }
		}
		return statusGauge(ctx, o.expected(ctx), func(status admin.Status) int { return sum(status.Checks.PastHour[:]) })
	})()
	query := url.Values{"wait": {strconv.FormatBool(o.wait)}, "full": {strconv.FormatBool(o.full)}}
	for _, path := range o.paths(ids) {
		var result calls.SyncResult
		if err := remote.Call(ctx, http.MethodPost, path+"?"+query.Encode(), nil, &result); err != nil {
			return total, err
		}
		total.Add(result)
		finished.Add(1)
	}
	return total, nil
}

// expected returns how many feeds a sync without ids will check, or zero if that is unknown.
func (o *syncOptions) expected(ctx context.Context) int {
	var projects admin.Page[admin.Project]
	if o.project != "" && remote.Get(ctx, "/projects", &projects) == nil {
		for _, project := range projects.Items {
			if project.ID == o.project {
				return project.Feeds
			}
		}
	}
	var status admin.Status
	if o.due || remote.Get(ctx, "/status", &status) != nil {
		return 0
	}
	return status.Feeds - status.Checks.Health[calls.HealthPaused]
}

// statusGauge follows how far one of the status's counts has grown from now on.
func statusGauge(ctx context.Context, total int, count func(admin.Status) int) terminal.Gauge {
	var status admin.Status
	_ = remote.Get(ctx, "/status", &status) // The work itself will report a server that is down.
	before := count(status)
	return func(ctx context.Context) (int, int) {
		_ = remote.Get(ctx, "/status", &status)
		return max(count(status)-before, 0), total
	}
}

func describeChecks(c calls.SyncResult) string {
	return fmt.Sprintf("Checked %s (%d failed, %d put off): %d new, %d updated, %d deleted.",
		english.Plural(c.Feeds-c.Deferred, "feed", ""), c.Failed, c.Deferred, c.New, c.Updated, c.Deleted)
}
