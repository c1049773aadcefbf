package admin

import (
	"context"
	"encoding/json"
	"slices"
	"time"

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
	automation := entry.(*catalog.Automation)
	feeds, err := a.feedsToPreview(automation, feedID)
	if err != nil {
		return nil, err
	}
	items := []PreviewItem{}
	for _, f := range feeds {
		events, err := a.CurrentItems(ctx, f, limit)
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

func (a *Admin) feedsToPreview(automation *catalog.Automation, feedID string) (feeds []catalog.Feed, err error) {
	if feedID != "" {
		entry, err := a.find(catalog.Ref{Kind: catalog.KindFeeds, ID: feedID})
		if err != nil {
			return nil, err
		}
		return []catalog.Feed{*entry.(*catalog.Feed)}, nil
	}
	for entry := range a.Catalog.After(catalog.KindFeeds, "") {
		if f := entry.(*catalog.Feed); slices.Contains(a.Catalog.AutomationsOf(f), automation) {
			if feeds = append(feeds, *f); len(feeds) == maxPreviewedFeeds {
				break
			}
		}
	}
	return feeds, nil
}

// CurrentItems fetches a feed and returns its first items as if they were new.
func (a *Admin) CurrentItems(ctx context.Context, f catalog.Feed, limit int) ([]event.Event, error) {
	parsed, err := a.Catalog.CheckFeed(ctx, &f)
	if err != nil {
		return nil, &catalog.FieldError{Field: "feed", Problem: f.ID + " cannot be read: " + err.Error()}
	}
	source := event.Feed{ID: f.ID, Title: parsed.Title, Link: parsed.Link, Project: f.Project}
	events := make([]event.Event, min(limit, len(parsed.Entries)))
	for i := range events {
		e := event.Make("preview", event.New, time.Now(), event.Data{Feed: source, Via: event.Poll, Item: parsed.Entries[i].Item()})
		// Through JSON like a real event, which also shortens a huge one.
		if err := json.Unmarshal(e.JSON(), &events[i]); err != nil {
			return nil, err
		}
	}
	return events, nil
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
		if item.Selected, err = selection.Match(e); err != nil {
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
