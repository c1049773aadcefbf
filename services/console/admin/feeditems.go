package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/journal"
)

// FeedItems is a feed's items, with what happened to each.
type FeedItems struct {
	Items []ItemHistory `json:"items"`
	// Error says why the current items are missing, which leaves those that the journal has.
	Error string `json:"error,omitempty"`
}

// ItemHistory is what happened to one item.
type ItemHistory struct {
	ID        string    `json:"id,omitempty"` // Known once an automation has acted on it.
	Title     string    `json:"title"`
	URL       string    `json:"url,omitempty"`
	Published time.Time `json:"published,omitzero"`
	Listed    bool      `json:"listed"` // The feed has it now, under this title.
	// Outcomes holds the latest decision for each automation and account.
	Outcomes []journal.Entry `json:"outcomes"`
}

// FeedItems returns a feed's current items, then the others that its recent journal names.
func (a *Admin) FeedItems(ctx context.Context, feedID string) (FeedItems, error) {
	f, err := a.feed(feedID)
	if err != nil {
		return FeedItems{}, err
	}
	decisions, err := a.Journal(ctx, journal.Query{Feed: feedID, Limit: MaxLimit})
	if err != nil {
		return FeedItems{}, err
	}
	result, known := FeedItems{Items: []ItemHistory{}}, historiesOf(decisions.Items)
	events, err := a.RecentItems(ctx, f)
	if err != nil {
		result.Error = err.Error()
	}
	for _, e := range events {
		item, history := e.Data.Item, ItemHistory{Outcomes: []journal.Entry{}}
		// Only the differ knows a fetched item's id, so the title has to stand in.
		if i := slices.IndexFunc(known, func(h ItemHistory) bool { return h.Title == Label(item) }); i >= 0 {
			history = known[i]
			known = slices.Delete(known, i, i+1)
		}
		history.Title, history.URL, history.Published, history.Listed = Label(item), item.URL, item.Published, true
		result.Items = append(result.Items, history)
	}
	result.Items = append(result.Items, known[:min(len(known), maxCurrentItems)]...)
	return result, nil
}

// Label names an item as the journal does, also one without a title.
func Label(item feed.Item) string {
	return fmt.Sprintf("%.200s", cmp.Or(item.Title, item.Summary, item.URL))
}

func historiesOf(newestFirst []journal.Entry) (histories []ItemHistory) {
	positions := map[string]int{}
	for _, entry := range newestFirst {
		if entry.Item == "" {
			continue
		}
		if _, seen := positions[entry.Item]; !seen {
			positions[entry.Item], histories = len(histories), append(histories, ItemHistory{ID: entry.Item, Title: entry.Title})
		}
		history := &histories[positions[entry.Item]]
		sameRoute := func(later journal.Entry) bool {
			return later.Automation == entry.Automation && later.Account == entry.Account
		}
		if !slices.ContainsFunc(history.Outcomes, sameRoute) {
			history.Outcomes = append(history.Outcomes, entry)
		}
	}
	return histories
}
