package admin

import (
	"context"
	"fmt"
	"strings"

	"github.com/feedwire/feedwire/shared/catalog"
)

// ListQuery selects entries of one kind, in order of id.
type ListQuery struct {
	Project string
	Search  string // Part of an id, or of a feed's URL.
	After   string
	Limit   int
}

func (q ListQuery) matches(entry catalog.Entry) bool {
	text, project := entry.Ref().ID, ""
	if f, isFeed := entry.(*catalog.Feed); isFeed {
		text, project = text+" "+f.URL, f.Project
	}
	return (q.Project == "" || q.Project == project) && strings.Contains(strings.ToLower(text), strings.ToLower(q.Search))
}

// List returns a page of entries as Show does.
func (a *Admin) List(ctx context.Context, kind catalog.Kind, q ListQuery) Page[map[string]any] {
	var entries []catalog.Entry
	for entry := range a.Catalog.After(kind, q.After) {
		if q.matches(entry) {
			if entries = append(entries, entry); len(entries) > q.Limit {
				break
			}
		}
	}
	page := pageOf(entries, q.Limit, func(entry catalog.Entry) string { return entry.Ref().ID })
	return Page[map[string]any]{Items: a.present(ctx, kind, page.Items), Next: page.Next}
}

// ListFeeds is List for feeds, which are too many to go through one by one.
func (a *Admin) ListFeeds(ctx context.Context, q FeedQuery) (Page[map[string]any], error) {
	found, err := a.FindFeeds(ctx, q)
	page := Page[map[string]any]{Items: []map[string]any{}, Next: found.Next}
	for _, brief := range found.Items {
		if f := a.Catalog.Feed(brief.ID); f != nil {
			shown := a.Catalog.Show(f)
			shown["status"], page.Items = brief.Status, append(page.Items, shown)
		}
	}
	return page, err
}

// Show returns an entry without its secrets, and with its status.
func (a *Admin) Show(ctx context.Context, ref catalog.Ref) (map[string]any, error) {
	entry, err := a.find(ref)
	if err != nil {
		return nil, err
	}
	return a.present(ctx, ref.Kind, []catalog.Entry{entry})[0], nil
}

func (a *Admin) find(ref catalog.Ref) (catalog.Entry, error) {
	if ref.Kind == catalog.KindSettings {
		return a.Catalog.Settings(), nil
	}
	if entry := a.Catalog.Get(ref); entry != nil {
		return entry, nil
	}
	return nil, fmt.Errorf("%s %w", ref, catalog.ErrNotFound)
}

func (a *Admin) feed(id string) (*catalog.Feed, error) {
	entry, err := a.find(catalog.Ref{Kind: catalog.KindFeeds, ID: id})
	f, _ := entry.(*catalog.Feed)
	return f, err
}

func (a *Admin) present(ctx context.Context, kind catalog.Kind, entries []catalog.Entry) []map[string]any {
	shown, ids := make([]map[string]any, len(entries)), make([]string, len(entries))
	for i, entry := range entries {
		shown[i], ids[i] = a.Catalog.Show(entry), entry.Ref().ID
	}
	switch kind {
	case catalog.KindFeeds:
		for i, status := range a.FeedStatuses(ctx, ids) {
			shown[i]["status"] = status
		}
	case catalog.KindOutputs:
		for i, id := range ids {
			status, err := a.OutputStatus(ctx, id)
			if err != nil {
				break // The composer is down, and each question would wait for it.
			}
			shown[i]["status"] = status
		}
	case catalog.KindAccounts:
		// An entry is worth showing even while the publisher is down.
		if statuses, err := a.AccountStatuses(ctx); err == nil {
			for i, id := range ids {
				shown[i]["status"] = statuses[id]
			}
		}
	}
	return shown
}
