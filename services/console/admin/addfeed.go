package admin

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/feed"
)

// Check runs the feed check on a feed's fields, and saves nothing.
func (a *Admin) Check(ctx context.Context, fields map[string]any) (feed.Report, error) {
	f, err := a.newFeed(fields, "")
	if err != nil {
		return feed.Report{}, err
	}
	given := f.URL
	parsed, err := a.Catalog.CheckFeed(ctx, f)
	if err != nil {
		return feed.Report{}, checkFailed(err)
	}
	report := parsed.Report()
	if f.URL != given {
		report.FoundAt = f.URL
	}
	return report, nil
}

func checkFailed(err error) error {
	return &catalog.FieldError{Field: "url", Problem: "the feed check failed: " + err.Error()}
}

// AddFeed checks and saves a feed, choosing its id if the fields have none. For
// an address that is watched already, it returns that feed instead.
func (a *Admin) AddFeed(ctx context.Context, fields map[string]any) (_ *catalog.Feed, created bool, err error) {
	id, _ := fields["id"].(string)
	f, err := a.newFeed(fields, id)
	if err != nil {
		return nil, false, err
	}
	parsed, err := a.Catalog.CheckFeed(ctx, f)
	if err != nil && !catalog.RateLimited(err) {
		return nil, false, checkFailed(err)
	}
	// A login or an id of its own makes it another feed.
	if id == "" && !f.HasCredentials() {
		for other := range a.feedsIn("") {
			if sameSource(f, other) {
				return other, false, nil
			}
		}
	}
	if err := a.Catalog.Save(ctx, f); err != nil || parsed == nil {
		return f, true, err
	}
	events, err := asNewEvents(f, parsed, maxCurrentItems)
	if err == nil {
		a.readings.keep(f, events)
	}
	return f, true, err
}

func sameSource(a, b *catalog.Feed) bool {
	return a.URL == b.URL && cmp.Or(a.Kind, catalog.WatchFeed) == cmp.Or(b.Kind, catalog.WatchFeed)
}

// newFeed prepares a feed that does not exist yet. An empty id selects one.
func (a *Admin) newFeed(fields map[string]any, id string) (*catalog.Feed, error) {
	own := map[string]any{}
	maps.Copy(own, fields)
	delete(own, "id")
	address, _ := own["url"].(string)
	if address = strings.TrimSpace(address); address != "" && !strings.Contains(address, "://") {
		address = "https://" + address // As an address bar shows it.
		own["url"] = address
	}
	ref := catalog.Ref{Kind: catalog.KindFeeds, ID: cmp.Or(id, catalog.FeedID(address, func(id string) bool { return a.Catalog.Feed(id) != nil }))}
	if err := a.mustBeFree(ref); err != nil {
		return nil, err
	}
	entry, err := catalog.DecodeRequest(ref, own)
	if err != nil {
		return nil, err
	}
	return entry.(*catalog.Feed), a.Catalog.Prepare(entry)
}
