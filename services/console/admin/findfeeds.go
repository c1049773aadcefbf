package admin

import (
	"context"
	"iter"
	"strings"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

// FeedQuery is a ListQuery that can also select by health.
type FeedQuery struct {
	ListQuery
	Health calls.Health // HealthFailing takes in rejected and gone.
}

// FoundFeed is a feed in brief, with its status.
type FoundFeed struct {
	ID      string     `json:"id"`
	URL     string     `json:"url"`
	Project string     `json:"project,omitempty"`
	Status  FeedStatus `json:"status"`
}

// FindFeeds returns a page of feeds, in order of id.
func (a *Admin) FindFeeds(ctx context.Context, q FeedQuery) (_ Page[FoundFeed], err error) {
	q.Search = strings.ToLower(strings.TrimSpace(q.Search))
	var candidates iter.Seq[*catalog.Feed]
	switch q.Health {
	case calls.HealthFailing:
		candidates = a.failingAfter(ctx, calls.FeedPage{After: q.After, Limit: q.Limit + 1}, &err)
	case calls.HealthPaused:
		candidates = a.feedIndex().feeds(feedGroup{paused: true}, q.Search, q.After)
	case "":
		candidates = a.feedIndex().feeds(feedGroup{project: q.Project}, q.Search, q.After)
	default:
		return Page[FoundFeed]{}, &catalog.FieldError{Field: "health", Problem: "is not failing or paused"}
	}
	var found []FoundFeed
	for f := range candidates {
		if q.matches(f) {
			if found = append(found, FoundFeed{ID: f.ID, URL: f.URL, Project: f.Project}); len(found) > q.Limit {
				break
			}
		}
	}
	page := pageOf(found, q.Limit, func(f FoundFeed) string { return f.ID })
	a.addStatuses(ctx, page.Items)
	return page, err
}

// Feeds returns those of some feeds that exist, with their status.
func (a *Admin) Feeds(ctx context.Context, ids ...string) (found []FoundFeed) {
	for _, id := range ids {
		if f := a.Catalog.Feed(id); f != nil {
			found = append(found, FoundFeed{ID: f.ID, URL: f.URL, Project: f.Project})
		}
	}
	a.addStatuses(ctx, found)
	return found
}

func (a *Admin) addStatuses(ctx context.Context, feeds []FoundFeed) {
	ids := make([]string, len(feeds))
	for i, f := range feeds {
		ids[i] = f.ID
	}
	for i, status := range a.FeedStatuses(ctx, ids) {
		feeds[i].Status = status
	}
}

// failingAfter yields the failing feeds from a page on, and stops at the first error.
func (a *Admin) failingAfter(ctx context.Context, next calls.FeedPage, err *error) iter.Seq[*catalog.Feed] {
	return func(yield func(*catalog.Feed) bool) {
		for more := true; more && *err == nil; more = next.After != "" {
			var page Page[string]
			page, *err = a.FailingFeeds(ctx, next)
			for _, id := range page.Items {
				if f := a.Catalog.Feed(id); f != nil && !yield(f) {
					return
				}
			}
			next = calls.FeedPage{After: page.Next, Limit: MaxLimit}
		}
	}
}
