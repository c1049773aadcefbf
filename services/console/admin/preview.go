package admin

import (
	"context"
	"slices"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/filter"
)

// maxPreviewedFeeds keeps a preview of "every feed" from fetching them all.
const maxPreviewedFeeds = 5

// PreviewItem is what an automation would make of one of a feed's current items.
type PreviewItem struct {
	Feed     string                `json:"feed"`
	Title    string                `json:"title"`
	URL      string                `json:"url,omitempty"`
	Selected bool                  `json:"selected"`
	Error    string                `json:"error,omitempty"` // Of the filter, on this item.
	Posts    []calls.PreviewResult `json:"posts"`
}

// Preview fetches an automation's feeds, or the one named, and shows what it would
// send for up to limit items of each. It sends and remembers nothing.
func (a *Admin) Preview(ctx context.Context, automationID, feedID string, limit int) ([]PreviewItem, error) {
	entry, err := a.find(catalog.Ref{Kind: catalog.KindAutomations, ID: automationID})
	if err != nil {
		return nil, err
	}
	return a.preview(ctx, entry.(*catalog.Automation), feedID, func(f *catalog.Feed) ([]event.Event, error) {
		return a.currentItems(ctx, f, limit)
	})
}

// PreviewDraft is Preview for the fields of an automation that is not saved, and may be incomplete.
func (a *Admin) PreviewDraft(ctx context.Context, fields map[string]any, feedID string, limit int) ([]PreviewItem, error) {
	automation, err := DecodeDraft(fields)
	if err != nil {
		return nil, err
	}
	return a.preview(ctx, automation, feedID, func(f *catalog.Feed) ([]event.Event, error) {
		events, err := a.RecentItems(ctx, f)
		return events[:min(len(events), limit)], err
	})
}

// DecodeDraft reads an automation's fields, and checks only their types.
func DecodeDraft(fields map[string]any) (*catalog.Automation, error) {
	id, _ := fields["id"].(string)
	entry, err := catalog.DecodeRequest(catalog.Ref{Kind: catalog.KindAutomations, ID: id}, fields)
	if err != nil {
		return nil, err
	}
	return entry.(*catalog.Automation), nil
}

func (a *Admin) preview(ctx context.Context, automation *catalog.Automation, feedID string, itemsOf func(*catalog.Feed) ([]event.Event, error)) ([]PreviewItem, error) {
	feeds := a.FeedsOf(automation)
	if feedID != "" {
		f, err := a.feed(feedID)
		if err != nil {
			return nil, err
		}
		feeds = []*catalog.Feed{f}
	}
	items := []PreviewItem{}
	for _, f := range feeds {
		events, err := itemsOf(f)
		if err != nil {
			return nil, err
		}
		previews, err := a.PreviewEvents(ctx, automation, events)
		if err != nil {
			return nil, err
		}
		items = append(items, previews...)
	}
	return items, nil
}

// FeedsOf returns the first few feeds that an automation reads.
func (a *Admin) FeedsOf(automation *catalog.Automation) (feeds []*catalog.Feed) {
	named, projects := automation.Feeds, automation.Projects
	if slices.Contains(named, catalog.AllFeeds) {
		named, projects = nil, []string{""}
	}
	hasRoomAfter := func(f *catalog.Feed) bool {
		if f != nil && !slices.ContainsFunc(feeds, func(other *catalog.Feed) bool { return other.ID == f.ID }) {
			feeds = append(feeds, f)
		}
		return len(feeds) < maxPreviewedFeeds
	}
	for _, id := range named {
		if !hasRoomAfter(a.Catalog.Feed(id)) {
			return feeds
		}
	}
	for _, project := range projects {
		for f := range a.feedsIn(project) {
			if !hasRoomAfter(f) {
				return feeds
			}
		}
	}
	return feeds
}

// PreviewEvents shows what an automation, saved or not, would send for some events.
func (a *Admin) PreviewEvents(ctx context.Context, automation *catalog.Automation, events []event.Event) ([]PreviewItem, error) {
	selection, err := filter.Compile(automation.Filter)
	if err != nil {
		return nil, &catalog.FieldError{Field: "filter", Problem: err.Error()}
	}
	items := make([]PreviewItem, len(events))
	for i, e := range events {
		if automation.When != nil {
			e = event.Make(e.ID, event.Triggered, e.Time, e.Data)
		}
		item := PreviewItem{Feed: e.Data.Feed.ID, Title: e.Data.Item.Title, URL: e.Data.Item.URL, Posts: []calls.PreviewResult{}}
		if item.Selected, err = selection.Match(e.Fields); err != nil {
			item.Error = err.Error()
		}
		for _, id := range automation.Accounts {
			if !item.Selected {
				break
			}
			post, err := askAccount(ctx, a, calls.Preview, id, calls.PreviewRequest{Template: automation.Template, Account: a.accountRequest(id), Event: e})
			if err != nil {
				return nil, err
			}
			item.Posts = append(item.Posts, post)
		}
		items[i] = item
	}
	return items, nil
}
