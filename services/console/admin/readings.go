package admin

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

const (
	readingKept = time.Minute
	maxReadings = 16
	// maxCurrentItems is how many of a feed's current items are previewed and explained.
	maxCurrentItems = 100
)

// readings keeps feeds' current items for a while, so that a preview does not fetch at each keystroke.
type readings struct {
	mu     sync.Mutex
	latest []reading // Oldest first.
}

type reading struct {
	feed   string
	saved  time.Time // An edit can change what is read.
	events []event.Event
	ends   time.Time
}

func (r *readings) get(f *catalog.Feed) ([]event.Event, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, kept := range slices.Backward(r.latest) {
		if kept.feed == f.ID && kept.saved.Equal(f.Updated) {
			return kept.events, true
		}
	}
	return nil, false
}

func (r *readings) keep(f *catalog.Feed, events []event.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.latest = slices.Delete(r.latest, 0, max(len(r.latest)+1-maxReadings, 0))
	r.latest = append(r.latest, reading{f.ID, f.Updated, events, time.Now().Add(readingKept)})
	time.AfterFunc(readingKept, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.latest = slices.DeleteFunc(r.latest, func(kept reading) bool { return !kept.ends.After(time.Now()) })
	})
}

// RecentItems returns a feed's first items as if they were new, as of the last minute.
func (a *Admin) RecentItems(ctx context.Context, f *catalog.Feed) ([]event.Event, error) {
	if events, kept := a.readings.get(f); kept {
		return events, nil
	}
	events, err := a.currentItems(ctx, f, maxCurrentItems)
	if err == nil {
		a.readings.keep(f, events)
	}
	return events, err
}

// currentItems fetches a feed and returns its first items as if they were new.
func (a *Admin) currentItems(ctx context.Context, f *catalog.Feed, limit int) ([]event.Event, error) {
	parsed, err := a.Catalog.CheckFeed(ctx, new(*f)) // It may change the URL.
	if err != nil {
		return nil, &catalog.FieldError{Field: "feed", Problem: f.ID + " cannot be read: " + err.Error()}
	}
	return asNewEvents(f, parsed, limit)
}

func asNewEvents(f *catalog.Feed, parsed *feed.Feed, limit int) ([]event.Event, error) {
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
