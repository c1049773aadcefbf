package composer

import (
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/store"
)

// Place is the composer's store.Placer.
func Place(_ *bus.Bus, _ *store.Tx, key string) int {
	if key == cursorKey {
		return store.Nowhere
	}
	return calls.ComposerShard
}
