package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/version"
)

// FeedStatus joins what the services know of a feed.
type FeedStatus struct {
	calls.FeedStatus
	Waiting int `json:"waiting"`
	// Unknown says which part is missing, while a service is down.
	Unknown string `json:"unknown,omitempty"`
}

// MarshalJSON gives a time that there is none of as null.
func (s FeedStatus) MarshalJSON() ([]byte, error) {
	type fields FeedStatus
	orNull := func(t time.Time) *time.Time {
		if t.IsZero() {
			return nil
		}
		return &t
	}
	return json.Marshal(struct {
		fields
		LastCheck   *time.Time `json:"last_check"`
		LastSuccess *time.Time `json:"last_success"`
		NextCheck   *time.Time `json:"next_check"`
	}{fields(s), orNull(s.LastCheck), orNull(s.LastSuccess), orNull(s.NextCheck)})
}

// FeedStatuses returns the status of each feed, in the order of ids.
func (a *Admin) FeedStatuses(ctx context.Context, ids []string) []FeedStatus {
	if len(ids) == 0 {
		return nil
	}
	var (
		asking                sync.WaitGroup
		checks                map[string]calls.FeedStatus
		waiting               []map[string]int
		checksErr, waitingErr error
	)
	asking.Go(func() { checks, checksErr = merged(askAll(ctx, a, calls.FeedStatuses, ids)) })
	asking.Go(func() { waiting, waitingErr = askAll(ctx, a, calls.WaitingByFeed, ids) })
	asking.Wait()

	statuses := make([]FeedStatus, len(ids))
	for i, id := range ids {
		statuses[i] = FeedStatus{FeedStatus: checks[id]}
		statuses[i].Push = cmp.Or(statuses[i].Push, calls.PushOff)
		for _, counts := range waiting {
			statuses[i].Waiting += counts[id]
		}
		if err := cmp.Or(checksErr, waitingErr); err != nil {
			statuses[i].Unknown = err.Error()
		}
	}
	return statuses
}

// AccountStatuses returns the status of every account.
func (a *Admin) AccountStatuses(ctx context.Context) (map[string]calls.AccountStatus, error) {
	return merged(askAll(ctx, a, calls.AccountStatuses, struct{}{}))
}

func merged[V any](shards []map[string]V, err error) (map[string]V, error) {
	all := map[string]V{}
	for _, shard := range shards {
		maps.Copy(all, shard)
	}
	return all, err
}

// Status is the state of the whole system.
type Status struct {
	Version     string       `json:"version"`
	Mode        catalog.Mode `json:"mode"`
	Feeds       int          `json:"feeds"`
	Accounts    int          `json:"accounts"`
	Automations int          `json:"automations"`
	Checks      calls.Checks `json:"checks"`
	Failing     []string     `json:"failing"` // The first few ids; Checks counts them all.
	Posts       PostCounts   `json:"posts"`
	Warnings    []string     `json:"warnings"`
}

// PostCounts counts the posts that need time or attention.
type PostCounts struct {
	Waiting int `json:"waiting"`
	Failed  int `json:"failed"`
	Unsure  int `json:"unsure"`
}

// Status reports on the whole system. A service that is down is a warning.
func (a *Admin) Status(ctx context.Context) Status {
	status := Status{
		Version:     version.String(),
		Mode:        a.Catalog.Settings().ScheduleOf(nil).Mode,
		Feeds:       a.Catalog.Count(catalog.KindFeeds),
		Accounts:    a.Catalog.Count(catalog.KindAccounts),
		Automations: a.Catalog.Count(catalog.KindAutomations),
		Warnings:    []string{},
	}
	var (
		asking                             sync.WaitGroup
		failing                            Page[string]
		accounts                           map[string]calls.AccountStatus
		checksErr, failingErr, accountsErr error
	)
	asking.Go(func() { status.Checks, checksErr = a.Checks(ctx) })
	asking.Go(func() { failing, failingErr = a.FailingFeeds(ctx, calls.FeedPage{Limit: calls.ChecksListed}) })
	asking.Go(func() { accounts, accountsErr = a.AccountStatuses(ctx) })
	asking.Wait()
	for _, err := range []error{cmp.Or(checksErr, failingErr), accountsErr} {
		if err != nil {
			status.Warnings = append(status.Warnings, err.Error())
		}
	}
	status.Failing = failing.Items
	status.Warnings = append(status.Warnings, a.checkWarnings(status.Checks)...)
	var paused []string
	status.Posts, paused = Tally(accounts)
	for _, id := range paused {
		status.Warnings = append(status.Warnings, fmt.Sprintf("account %s is paused: %s", id, accounts[id].Paused))
	}
	return status
}

// Tally adds up the accounts' posts, and lists in order the accounts that are paused.
func Tally(accounts map[string]calls.AccountStatus) (posts PostCounts, paused []string) {
	for id, account := range accounts {
		posts.Waiting += account.Waiting
		posts.Failed += account.Failed
		posts.Unsure += account.Unsure
		if account.Paused != "" {
			paused = append(paused, id)
		}
	}
	slices.Sort(paused)
	return posts, paused
}
