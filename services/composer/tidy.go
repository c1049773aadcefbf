package composer

import (
	"context"
	"slices"
	"time"

	"github.com/feedwire/feedwire/services/composer/index"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	tidyEvery = time.Hour
	// sourcesPerCommit is small because forgetting a source goes through all that its transaction has written.
	sourcesPerCommit = 32
)

// tidy forgets what no output needs any more.
func (c *composer) tidy(ctx context.Context) error {
	return agenda.Repeat(ctx, tidyEvery, func() error { return c.forgetUnused(ctx, time.Now()) })
}

func (c *composer) forgetUnused(ctx context.Context, now time.Time) error {
	listing := c.shard.Begin()
	for some := range slices.Chunk(index.Feeds(listing), sourcesPerCommit) {
		err := c.change(func(tx *store.Tx) {
			for _, id := range some {
				f := c.Catalog.Feed(id)
				index.Review(tx, id, f != nil && len(c.Catalog.OutputsOf(f)) > 0, now)
			}
		})
		if err != nil || ctx.Err() != nil {
			return err
		}
	}
	return c.change(func(tx *store.Tx) {
		tx.Fail(listing.Err())
		tx.Scan(stampPrefix, "", func(key string, _ []byte) bool {
			if c.Catalog.Output(key[len(stampPrefix):]) == nil {
				tx.Delete(key)
			}
			return true
		})
	})
}

func (c *composer) change(write func(*store.Tx)) error {
	c.indexing.Lock()
	defer c.indexing.Unlock()
	tx := c.shard.Begin()
	write(tx)
	return c.shard.Commit(tx)
}
