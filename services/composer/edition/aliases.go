package edition

import (
	"slices"

	"github.com/feedwire/feedwire/services/composer/index"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/store"
)

// Aliases returns the texts by which an output's lists name an item, given by its guid, URL or id.
func Aliases(tx *store.Tx, o *catalog.Output, f *catalog.Feed, item string) (aliases []string) {
	names, picks := namesOf(tx, f, index.Name(item)), slices.Concat(o.Include, o.Exclude)
	for _, override := range o.Overrides {
		picks = append(picks, override.Pick())
	}
	for _, pick := range picks {
		if pick.Feed == f.ID && slices.Contains(names, index.Name(pick.Item)) {
			aliases = append(aliases, pick.Item)
		}
	}
	return aliases
}

func namesOf(tx *store.Tx, f *catalog.Feed, name uint64) []uint64 {
	stored := index.Load(tx, f)
	for block := 0; stored != nil && block < len(stored.Blocks); block++ {
		for _, row := range stored.Rows(tx, block) {
			if names := row.AllNames(); slices.Contains(names, name) {
				return names
			}
		}
	}
	return nil
}
