package differ

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/event"
)

const expireAtOnce = 256

// expireOnTime deletes items as their expiry dates pass.
func (d *differ) expireOnTime(ctx context.Context) error {
	for {
		wait, err := d.expireDue()
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-d.expiryMoved:
		case <-time.After(wait):
		}
	}
}

// expireDue expires all that is due, and returns how long to wait before looking again.
func (d *differ) expireDue() (time.Duration, error) {
	for {
		tx, now := d.shard.Begin(), time.Now()
		next, pending := changes.NextExpiry(tx)
		if !pending {
			return agenda.LongestWait, tx.Err()
		}
		due := changes.DueFeeds(tx, now, expireAtOnce)
		if len(due) == 0 {
			return max(agenda.Wait(next, now), time.Millisecond), tx.Err()
		}
		var feeds errgroup.Group
		for _, id := range due {
			turn := d.turns.take(id)
			feeds.Go(func() error { return turn.run(func() error { return d.expire(id, now) }) })
		}
		if err := feeds.Wait(); err != nil {
			return 0, err
		}
	}
}

func (d *differ) expire(feedID string, now time.Time) error {
	tx := d.shard.Begin()
	result := changes.Expire(tx, feedID, now)
	if f := d.Catalog.Feed(feedID); f != nil {
		d.record(tx, f, &bus.Document{Fetched: now, Via: event.Poll}, result)
	}
	return d.shard.Commit(tx)
}
