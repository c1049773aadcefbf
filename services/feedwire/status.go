package main

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/services/feedwire/terminal"
)

func init() {
	commands = append(commands, withJSON(&cobra.Command{
		Use:     "status",
		Short:   "Show how checks and posts are going, and the tick URL",
		Example: "  feedwire status\n  feedwire status --json | jq -r .tick_url",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var status api.Status
			out, _, err := answered(command, http.MethodGet, "/status", nil, &status)
			if err != nil {
				return err
			}
			return terminal.Table(out, statusRows(status))
		},
	}))
}

func statusRows(s api.Status) [][]string {
	var healths []string
	failing := 0
	for _, health := range slices.Sorted(maps.Keys(s.Checks.Health)) {
		if feeds := s.Checks.Health[health]; feeds > 0 {
			if healths = append(healths, fmt.Sprint(feeds, " ", health)); health.Failing() {
				failing += feeds
			}
		}
	}
	rows := [][]string{
		{"Version", s.Version},
		{"Schedule", string(s.Mode)},
		{"Feeds", strconv.Itoa(s.Feeds) + said(len(healths) > 0, ": "+strings.Join(healths, ", "))},
		{"Accounts", strconv.Itoa(s.Accounts)},
		{"Automations", strconv.Itoa(s.Automations)},
		{"Checks", fmt.Sprintf("%d in the past hour (%d failed), %d planned for the next, %d overdue",
			sum(s.Checks.PastHour[:]), sum(s.Checks.PastHourFailed[:]), sum(s.Checks.NextHour[:]), s.Checks.Overdue)},
		{"Posts", fmt.Sprintf("%d waiting, %d failed, %d unsure", s.Posts.Waiting, s.Posts.Failed, s.Posts.Unsure)},
	}
	if len(s.Checks.DueNext) > 0 {
		next := s.Checks.DueNext[0]
		rows = append(rows, []string{"Due next", fmt.Sprintf("%s, %s: %s", next.Feed, terminal.Relative(next.Time), next.Why)})
	}
	rows = append(rows, []string{"Tick URL", s.TickURL})
	if len(s.Failing) > 0 {
		rows = append(rows, []string{"Failing", strings.Join(s.Failing, ", ") + said(failing > len(s.Failing), ", …") + " (feedwire feeds list --health failing)"})
	}
	for _, host := range s.Checks.SlowHosts {
		rows = append(rows, []string{"Slow host", fmt.Sprintf("%s has %d waiting: %s", host.Host, host.Waiting, host.Why)})
	}
	for _, warning := range s.Warnings {
		rows = append(rows, []string{"Warning", warning})
	}
	return rows
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}
