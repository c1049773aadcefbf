package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/opml"
)

// Export lists a project's feeds, or with "" all, for opml.Write. It leaves out
// pages, sites and the feeds whose URL is itself a credential, and counts them.
func (a *Admin) Export(ctx context.Context, project string) (subscriptions []opml.Subscription, leftOut int, err error) {
	var ids []string
	for entry := range a.Catalog.After(catalog.KindFeeds, "") {
		f := entry.(*catalog.Feed)
		switch address := (catalog.Feed{URL: f.URL, Private: f.Private}); {
		case project != "" && f.Project != project:
		case !isFeed(f) || address.IsPrivate():
			leftOut++
		default:
			ids, subscriptions = append(ids, f.ID), append(subscriptions, opml.Subscription{URL: f.URL, Folder: f.Project})
		}
	}
	if project != "" && len(ids)+leftOut == 0 {
		return nil, 0, fmt.Errorf("project %q %w", project, catalog.ErrNotFound)
	}
	titles := a.titles(ctx, ids)
	for i, id := range ids {
		subscriptions[i].Title = cmp.Or(titles[id], id)
	}
	return subscriptions, leftOut, nil
}

// titles returns those that the poller knows. A list is worth having without them.
func (a *Admin) titles(ctx context.Context, ids []string) map[string]string {
	titles := map[string]string{}
	for some := range slices.Chunk(ids, MaxLimit) {
		statuses, err := merged(askAll(ctx, a, calls.FeedStatuses, some))
		if err != nil {
			break
		}
		for id, status := range statuses {
			titles[id] = status.Title
		}
	}
	return titles
}
