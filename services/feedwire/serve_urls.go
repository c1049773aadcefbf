package main

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
)

const (
	// lookTimeout bounds how long looking for the feeds of pages can delay the start.
	lookTimeout = 10 * time.Second
	lookAtOnce  = 4
)

// addFeeds adds the URLs of the command line that the catalog lacks. One that
// cannot be read now is added as typed, since its server may only be down.
func addFeeds(ctx context.Context, c *catalog.Catalog, urls []string) error {
	if len(urls) == 0 {
		return nil
	}
	watched := map[string]bool{}
	for entry := range c.After(catalog.KindFeeds, "") {
		watched[entry.(*catalog.Feed).URL] = true
	}
	taken := map[string]bool{}
	isTaken := func(id string) bool { return taken[id] || c.Feed(id) != nil }
	var feeds []*catalog.Feed
	for i, address := range urls {
		if !strings.Contains(address, "://") {
			return fmt.Errorf("argument %d is not a URL that starts with https://; a configuration file goes after --config", i+1)
		}
		f := &catalog.Feed{ID: catalog.FeedID(address, isTaken), URL: address}
		if err := c.Prepare(f); err != nil {
			return fmt.Errorf("argument %d: %w", i+1, err)
		}
		if !watched[f.URL] {
			feeds, taken[f.ID] = append(feeds, f), true
		}
	}

	looking, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(lookAtOnce)
	for _, f := range feeds {
		group.Go(func() error {
			if _, err := c.CheckFeed(looking, f); err != nil {
				slog.Warn("added a feed that cannot be read now", "feed", f.ID, "url", fetch.Redact(f.URL), "error", err)
			}
			return nil
		})
	}
	_ = group.Wait()

	var added []catalog.Entry
	for _, f := range feeds {
		if !watched[f.URL] {
			added, watched[f.URL] = append(added, f), true
		}
	}
	return c.Save(ctx, added...)
}
