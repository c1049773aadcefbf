package composer

import (
	"context"
	"errors"
	"time"

	"github.com/feedwire/feedwire/services/composer/index"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	cursorKey = "cursor"
	skipEvery = 5 * time.Second
)

// follow takes in the differ's log. The cursor is committed with what it led to.
func (c *composer) follow(ctx context.Context) error {
	log, tx := store.DifferLog(c.Bus.Shards), c.shard.Begin()
	var cursor store.Cursor
	tx.Load(cursorKey, &cursor)
	indexed := len(index.Feeds(tx)) > 0
	err := tx.Err()
	if err == nil && !indexed {
		cursor, err = c.skipWhileUnused(ctx, log, cursor)
	}
	if err != nil {
		return err
	}
	c.taken.Reach(cursor.Done)
	return log.Follow(ctx, c.Bus, cursor, func(batch store.Batch) error {
		if err := c.take(ctx, batch); err != nil || !batch.Save {
			return err
		}
		return log.Passed(ctx, c.Bus, store.ComposerFollower, batch.Cursor)
	})
}

// skipWhileUnused lets the log go by unread until there is an output.
func (c *composer) skipWhileUnused(ctx context.Context, log store.Log, cursor store.Cursor) (store.Cursor, error) {
	wanted := agenda.NewBell()
	defer c.Catalog.Listen(func(_, current catalog.Entry) {
		if _, isOutput := current.(*catalog.Output); isOutput {
			wanted.Ring()
		}
	})()
	for {
		// In this order: whatever was logged for an output, the catalog then shows that output.
		end, err := log.End(ctx, c.Bus)
		if err = errors.Join(err, c.Catalog.Refresh(ctx)); err != nil || c.Catalog.Count(catalog.KindOutputs) > 0 {
			return cursor, err
		}
		if end > cursor.Done {
			cursor = store.Cursor{Done: end, Resume: end}
			tx := c.shard.Begin()
			tx.Save(cursorKey, cursor)
			if err := c.shard.Commit(tx); err != nil {
				return cursor, err
			}
			if err := log.Passed(ctx, c.Bus, store.ComposerFollower, cursor); err != nil {
				return cursor, err
			}
		}
		c.taken.Reach(end)
		select {
		case <-ctx.Done():
			return cursor, context.Cause(ctx)
		case <-wanted:
		case <-time.After(skipEvery):
		}
	}
}

func (c *composer) take(ctx context.Context, batch store.Batch) error {
	c.indexing.Lock()
	defer c.indexing.Unlock()
	tx := c.shard.Begin()
	var changed []*catalog.Feed
	for _, record := range batch.Records {
		var head struct { // The part of bus.Changes that says whether the rest matters.
			Feed struct {
				ID string `json:"id"`
			}
			Revision uint64
		}
		if err := errors.Join(codec.Unmarshal(record, &head), c.Catalog.WaitFor(ctx, head.Revision)); err != nil {
			return err
		}
		f := c.Catalog.Feed(head.Feed.ID)
		if f == nil {
			continue
		}
		// A source that is out of use still hears of deletions, in case it comes back.
		outputs := c.Catalog.OutputsOf(f)
		var changes bus.Changes
		if (len(outputs) > 0 || index.Has(tx, f.ID)) && tx.Decode(record, &changes) && index.Take(tx, f, &changes, outputs) {
			changed = append(changed, f)
		}
	}
	if batch.Save || !tx.Empty() {
		tx.Save(cursorKey, batch.Cursor)
	}
	if err := c.shard.Commit(tx); err != nil {
		return err
	}
	for _, f := range changed {
		for _, o := range c.Catalog.OutputsOf(f) {
			if built := c.outputs.peek(o.ID); built != nil {
				built.generation.Add(1)
			}
		}
	}
	c.taken.Reach(batch.Cursor.Done)
	return nil
}

func (c *composer) catchUp(ctx context.Context, sequence uint64) (struct{}, error) {
	return struct{}{}, c.taken.Await(ctx, sequence)
}
