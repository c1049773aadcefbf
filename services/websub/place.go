package websub

import (
	"strings"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/store"
)

// Place is the service's store.Placer.
func Place(b *bus.Bus, _ *store.Tx, key string) int {
	return b.ShardOf(strings.TrimPrefix(key, recordPrefix))
}
