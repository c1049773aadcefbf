package admin

import (
	"cmp"
	"context"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/store"
)

// Sync checks feeds now. If it waits, the posts that those checks led to are queued, and the outputs current, when it returns.
func (a *Admin) Sync(ctx context.Context, req calls.SyncRequest) (total calls.SyncResult, err error) {
	for _, id := range req.Feeds {
		if _, err := a.feed(id); err != nil {
			return total, err
		}
	}
	req.Revision = a.Catalog.Revision()
	results, err := calls.Sync.AskAll(ctx, a.Bus, req)
	if err != nil {
		return total, err
	}
	for _, result := range results {
		total.Add(result)
	}
	if total.Feeds == 0 {
		if err := a.findProject(req.Project); err != nil {
			return total, err
		}
	}
	if req.Wait {
		// The checks are done, whatever state the other services are in.
		_ = a.CatchUp(ctx, time.Time{})
	}
	return total, nil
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

// Resubscribe asks a feed's hub for a subscription again, without waiting for the next attempt.
func (a *Admin) Resubscribe(ctx context.Context, feedID string) error {
	if _, err := a.feed(feedID); err != nil {
		return err
	}
	_, err := ask(ctx, a, calls.Resubscribe, a.Bus.ShardOf(feedID), feedID)
	return err
}
