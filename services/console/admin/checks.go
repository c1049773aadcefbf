package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

// Checks says how checking is going, over all of the poller's shards.
func (a *Admin) Checks(ctx context.Context) (calls.Checks, error) {
	shards, err := askAll(ctx, a, calls.CheckOverview, struct{}{})
	all := calls.Checks{Health: map[calls.Health]int{}}
	for _, shard := range shards {
		for health, feeds := range shard.Health {
			all.Health[health] += feeds
		}
		for i := range calls.CheckPeriods {
			all.PastHour[i] += shard.PastHour[i]
			all.PastHourFailed[i] += shard.PastHourFailed[i]
			all.NextHour[i] += shard.NextHour[i]
		}
		all.Overdue += shard.Overdue
		all.LowMemory = all.LowMemory || shard.LowMemory
		// A shard that has moved may have missed some runs.
		all.RunGap = min(cmp.Or(all.RunGap, shard.RunGap), cmp.Or(shard.RunGap, all.RunGap))
		all.Recent = append(all.Recent, shard.Recent...)
		all.DueNext = append(all.DueNext, shard.DueNext...)
		all.SlowHosts = append(all.SlowHosts, shard.SlowHosts...)
	}
	all.Recent = firstFew(all.Recent, func(a, b calls.DoneCheck) int { return b.Time.Compare(a.Time) })
	all.DueNext = firstFew(all.DueNext, func(a, b calls.PlannedCheck) int { return a.Time.Compare(b.Time) })
	all.SlowHosts = firstFew(all.SlowHosts, func(a, b calls.SlowHost) int { return a.Since.Compare(b.Since) })
	return all, err
}

func firstFew[T any](list []T, order func(a, b T) int) []T {
	slices.SortFunc(list, order)
	return append([]T{}, list[:min(len(list), calls.ChecksListed)]...)
}

// FailingFeeds returns a page of the ids of the feeds that are failing, rejected or gone.
func (a *Admin) FailingFeeds(ctx context.Context, page calls.FeedPage) (Page[string], error) {
	shards, err := askAll(ctx, a, calls.FailingFeeds, calls.FeedPage{After: page.After, Limit: page.Limit + 1})
	ids := slices.Concat(shards...)
	slices.Sort(ids)
	return pageOf(ids, page.Limit, func(id string) string { return id }), err
}

func (a *Admin) checkWarnings(checks calls.Checks) (warnings []string) {
	if checks.LowMemory {
		warnings = append(warnings, "fetching is paused because memory is nearly full; it resumes by itself, or raise the memory limit")
	}
	if checks.RunGap == 0 {
		return warnings
	}
	for entry := range a.Catalog.After(catalog.KindAutomations, "") {
		if automation := entry.(*catalog.Automation); automation.When != nil && automation.When.Open() < 2*checks.RunGap {
			warnings = append(warnings, fmt.Sprintf(
				"automation %s may miss items: its window of %s is under twice the %s between runs; widen when.window, or run more often",
				automation.ID, catalog.Duration(automation.When.Open()), catalog.Duration(max(checks.RunGap.Round(time.Second), time.Second))))
		}
	}
	return warnings
}
