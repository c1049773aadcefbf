package admin

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/store"
)

// Sync checks feeds now. If it waits, the posts that those checks led to are queued, and the outputs current, when it returns.
func (a *Admin) Sync(ctx context.Context, req calls.SyncRequest) (total calls.SyncResult, err error) {
	for _, id := range req.Feeds {
		if _, err := a.find(catalog.Ref{Kind: catalog.KindFeeds, ID: id}); err != nil {
			return total, err
		}
	}
	if req.Project != "" && !a.hasProject(req.Project) {
		return total, fmt.Errorf("project %q %w", req.Project, catalog.ErrNotFound)
	}
	req.Revision = a.Catalog.Revision()
	results, err := calls.Sync.AskAll(ctx, a.Bus, req)
	if err != nil {
		return total, err
	}
	for _, result := range results {
		total.Add(result)
	}
	if req.Wait {
		// The checks are done, whatever state the other services are in.
		_ = a.CatchUp(ctx, time.Time{})
	}
	return total, nil
}

func (a *Admin) hasProject(project string) bool {
	for entry := range a.Catalog.After(catalog.KindFeeds, "") {
		if entry.(*catalog.Feed).Project == project {
			return true
		}
	}
	return false
}

// CatchUp waits until every event so far is in ITEMS, the outputs and the outbox, and
// then, if sendUntil is set, until the publisher has nothing more to send before that time.
func (a *Admin) CatchUp(ctx context.Context, sendUntil time.Time) error {
	end, err := store.DifferLog(a.Bus.Shards).End(ctx, a.Bus)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithDeadline(ctx, cmp.Or(sendUntil, time.Now().Add(askTimeout)))
	defer cancel()
	return calls.AwaitFollowers(ctx, a.Bus, calls.CatchUpRequest{LogEnd: end, SendUntil: sendUntil}, a.Catalog.Count(catalog.KindOutputs) > 0)
}
