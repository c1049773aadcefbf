package admin

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

const (
	readingKept = time.Minute
	maxReadings = 16
	// MaxCurrentItems is how many of a feed's current items are previewed and explained.
	MaxCurrentItems = 100
)

// readings keeps feeds' current items for a while, so that a preview does not fetch at each keystroke.
type readings struct {
	mu     sync.Mutex
	byFeed map[string]*reading
}

type reading struct {
	events []event.Event
}

func (r *readings) get(f *catalog.Feed) *reading {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byFeed[f.ID+" "+f.URL]
}

func (r *readings) keep(f *catalog.Feed, events []event.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.byFeed) == 0 || len(r.byFeed) >= maxReadings {
		r.byFeed = map[string]*reading{}
	}
	kept := &reading{events}
	r.byFeed[f.ID+" "+f.URL] = kept
	time.AfterFunc(readingKept, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		maps.DeleteFunc(r.byFeed, func(_ string, have *reading) bool { return have == kept })
	})
}

// RecentItems is CurrentItems, as of the last minute.
func (w *Workbench) RecentItems(ctx context.Context, f catalog.Feed) ([]event.Event, error) {
	if kept := w.readings.get(&f); kept != nil {
		return kept.events, nil
	}
	events, err := w.CurrentItems(ctx, f, MaxCurrentItems)
	if err == nil {
		w.readings.keep(&f, events)
	}
	return events, err
}

// Check runs the feed check on a feed's fields, and saves nothing.
func (w *Workbench) Check(ctx context.Context, fields map[string]any) (feed.Report, error) {
	f, err := w.newFeed(fields, "")
	if err != nil {
		return feed.Report{}, err
	}
	given := f.URL
	parsed, err := w.Catalog.CheckFeed(ctx, f)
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
func (w *Workbench) AddFeed(ctx context.Context, fields map[string]any) (_ *catalog.Feed, created bool, err error) {
	id, _ := fields["id"].(string)
	f, err := w.newFeed(fields, id)
	if err != nil {
		return nil, false, err
	}
	parsed, err := w.Catalog.CheckFeed(ctx, f)
	if err != nil && !catalog.RateLimited(err) {
		return nil, false, checkFailed(err)
	}
	// A login or an id of its own makes it another feed.
	if id == "" && !f.HasCredentials() {
		watched := w.feedIndex().all
		if i := slices.IndexFunc(watched, func(other *catalog.Feed) bool { return sameSource(f, other) }); i >= 0 {
			return watched[i], false, nil
		}
	}
	if err := w.Catalog.Save(ctx, f); err != nil || parsed == nil {
		return f, true, err
	}
	events, err := asNewEvents(f, parsed, MaxCurrentItems)
	if err == nil {
		w.readings.keep(f, events)
	}
	return f, true, err
}

func sameSource(a, b *catalog.Feed) bool {
	return a.URL == b.URL && cmp.Or(a.Kind, "feed") == cmp.Or(b.Kind, "feed")
}

// newFeed prepares a feed that does not exist yet. An empty id selects one.
func (w *Workbench) newFeed(fields map[string]any, id string) (*catalog.Feed, error) {
	own := map[string]any{}
	maps.Copy(own, fields)
	delete(own, "id")
	address, _ := own["url"].(string)
	if address = strings.TrimSpace(address); address != "" && !strings.Contains(address, "://") {
		address = "https://" + address // As an address bar shows it.
		own["url"] = address
	}
	ref := catalog.Ref{Kind: catalog.KindFeeds, ID: cmp.Or(id, catalog.FeedID(address, func(id string) bool { return w.Catalog.Feed(id) != nil }))}
	if err := w.mustBeFree(ref); err != nil {
		return nil, err
	}
	entry, err := catalog.DecodeRequest(ref, own)
	if err != nil {
		return nil, err
	}
	return entry.(*catalog.Feed), w.Catalog.Prepare(entry)
}
