package differ

import (
	"context"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	ownerPrefix = "x/feed/"
	sweepEvery  = 6 * time.Hour
)

// owner says whose memory is kept under a feed id.
type owner struct {
	URL     uint64    `cbor:"1,keyasint"` // A hash, since the URL may be secret.
	Removed time.Time `cbor:"2,keyasint,omitzero"`
}

func ownerOf(f *catalog.Feed) owner {
	if f.HasPages() {
		return owner{URL: xxh3.HashString(f.Kind + " " + f.URL)}
	}
	return owner{URL: xxh3.HashString(f.URL)}
}

func owns(tx *store.Tx, f *catalog.Feed) bool {
	var was owner
	return tx.Load(ownerPrefix+f.ID, &was) && was.URL == ownerOf(f).URL
}

// claim gives a feed its id's memory. A feed that comes back keeps it; another
// address under the same id starts afresh, or all its items would be new.
func claim(tx *store.Tx, f *catalog.Feed) {
	var was owner
	known, is := tx.Load(ownerPrefix+f.ID, &was), ownerOf(f)
	if known && was.URL != is.URL {
		changes.Forget(tx, f.ID)
	}
	if was != is {
		tx.Save(ownerPrefix+f.ID, is)
	}
}

// release forgets a feed once it has been out of the catalog for long enough.
func release(tx *store.Tx, feedID string, now time.Time) {
	var was owner
	switch {
	case !tx.Load(ownerPrefix+feedID, &was):
	case was.Removed.IsZero():
		was.Removed = now
		tx.Save(ownerPrefix+feedID, was)
	case now.Sub(was.Removed) > catalog.RemovedFor:
		changes.Forget(tx, feedID)
		tx.Delete(ownerPrefix + feedID)
	}
}

func (d *differ) forgetRemovedFeeds(ctx context.Context) error {
	return agenda.Repeat(ctx, sweepEvery, func() error { return d.sweep(ctx, time.Now()) })
}

func (d *differ) sweep(ctx context.Context, now time.Time) error {
	var strays []string
	scan := d.shard.Begin()
	scan.Scan(ownerPrefix, "", func(key string, value []byte) bool {
		var was owner
		if id := key[len(ownerPrefix):]; scan.Decode(value, &was) && (d.Catalog.Feed(id) == nil || !was.Removed.IsZero()) {
			strays = append(strays, id)
		}
		return ctx.Err() == nil
	})
	for _, id := range strays {
		err := d.turns.take(id).run(func() error {
			tx := d.shard.Begin()
			if f := d.Catalog.Feed(id); f != nil {
				claim(tx, f)
			} else {
				release(tx, id, now)
			}
			return d.shard.Commit(tx)
		})
		if err != nil || ctx.Err() != nil {
			return err
		}
	}
	return scan.Err()
}
