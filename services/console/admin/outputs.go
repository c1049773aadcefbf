package admin

import (
	"context"
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

// firstReadPatience is how long saving an output waits for the sources that are new to it.
const firstReadPatience = 10 * time.Second

// OutputStatus describes an output as it would be served now.
func (a *Admin) OutputStatus(ctx context.Context, id string) (calls.OutputStatus, error) {
	return ask(ctx, a, calls.StatusOfOutput, calls.ComposerShard, a.outputRequest(id))
}

func (a *Admin) outputRequest(id string) calls.OutputRequest {
	return calls.OutputRequest{ID: id, Revision: a.Catalog.Revision()}
}

// OutputItems returns a page of the items that an output has or could have, newest first.
func (a *Admin) OutputItems(ctx context.Context, q calls.OutputItemQuery) (Page[calls.OutputItem], error) {
	if _, err := a.find(catalog.Ref{Kind: catalog.KindOutputs, ID: q.ID}); err != nil {
		return Page[calls.OutputItem]{}, err
	}
	limit := q.Limit
	q.Limit, q.Revision = limit+1, a.Catalog.Revision()
	items, err := ask(ctx, a, calls.OutputItems, calls.ComposerShard, q)
	return pageOf(items, limit, func(item calls.OutputItem) string { return item.ID }), err
}

// readNewSources fills an output that was just saved. What takes too long shows in its status as unread.
func (a *Admin) readNewSources(ctx context.Context, id string) {
	if a.Catalog.Settings().ScheduleOf(nil).Mode == catalog.Manual {
		return
	}
	status, _ := a.OutputStatus(ctx, id)
	unread := slices.DeleteFunc(status.Unread, func(feedID string) bool {
		f := a.Catalog.Feed(feedID)
		return f == nil || f.Paused
	})
	if len(unread) > 0 {
		patience, cancel := context.WithTimeout(ctx, firstReadPatience)
		defer cancel()
		_, _ = calls.Sync.AskAll(patience, a.Bus, calls.SyncRequest{Feeds: unread, Wait: true, Revision: a.Catalog.Revision()})
		_ = a.CatchUp(ctx, time.Time{})
	}
}
