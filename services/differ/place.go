package differ

import (
	"strings"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/store"
)

// Place is the differ's store.Placer.
func Place(b *bus.Bus, _ *store.Tx, key string) int {
	if feedID, found := strings.CutPrefix(key, ownerPrefix); found {
		return b.ShardOf(feedID)
	}
	return b.ShardOf(changes.FeedOf(key))
}
