package outbox

import (
	"strings"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/journal"
	"github.com/feedwire/feedwire/shared/store"
)

// Place is the publisher's store.Placer.
func Place(b *bus.Bus, tx *store.Tx, key string) int {
	if account := accountOfKey(tx, key); account != "" {
		return b.ShardOf(account)
	}
	return store.Nowhere
}

func accountOfKey(tx *store.Tx, key string) string {
	if entry, found := journal.EntryOf(tx, key); found {
		return entry.Account
	}
	prefix, name, _ := strings.Cut(key, "/")
	switch prefix + "/" {
	case postPrefix, eventPrefix, statePrefix:
		if p := (Step{tx: tx}).load(numberFromKey(key)); p != nil {
			return p.Account
		}
		return ""
	case duePrefix:
		_, name = timeOfDueKey(key)
	case missingPrefix:
		return ""
	}
	return parseRoute(name).Account
}
