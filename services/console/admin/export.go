package admin

import (
	"cmp"
	"context"
	"slices"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/opml"
)

// Export lists a project's feeds, or with "" all, for opml.Write. It leaves out
// pages, sites and the feeds whose URL is itself a credential, and counts them.
func (a *Admin) Export(ctx context.Context, project string) (subscriptions []opml.Subscription, leftOut int, err error) {
	if err := a.findProject(project); err != nil {
		return nil, 0, err
	}
	for f := range a.feedsIn(project) {
		if address := (catalog.Feed{URL: f.URL, Private: f.Private}); f.HasPages() || address.IsPrivate() {
			leftOut++
		} else {
			subscriptions = append(subscriptions, opml.Subscription{URL: f.URL, Title: f.ID, Folder: f.Project})
		}
	}
	for some := range slices.Chunk(subscriptions, MaxLimit) {
		if a.nameByTitle(ctx, some) != nil {
			break // A list is worth having while the poller is down.
		}
	}
	return subscriptions, leftOut, nil
}

// nameByTitle replaces the id that each subscription has as its title, where the poller knows the real one.
func (a *Admin) nameByTitle(ctx context.Context, subscriptions []opml.Subscription) error {
	ids := make([]string, len(subscriptions))
	for i, s := range subscriptions {
		ids[i] = s.Title
	}
	statuses, err := merged(askAll(ctx, a, calls.FeedStatuses, ids))
	for i, id := range ids {
		subscriptions[i].Title = cmp.Or(statuses[id].Title, id)
	}
	return err
}
