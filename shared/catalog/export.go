package catalog

import (
	"context"

	"github.com/nats-io/nats.go"

	"github.com/feedwire/feedwire/shared/codec"
)

// Export returns the entries as they are now, to be sealed one by one as they are stored.
func (c *Catalog) Export() func(yield func(key string, sealed []byte) bool) {
	var entries []Entry
	c.Listen(func(_, entry Entry) { entries = append(entries, entry) })()
	return func(yield func(string, []byte) bool) {
		for _, entry := range entries {
			if key := entry.Ref().key(); !yield(key, c.key.Seal(key, codec.Marshal(entry))) {
				return
			}
		}
	}
}

// Import stores what Export gave, by key.
func (c *Catalog) Import(ctx context.Context, sealed map[string][]byte) error {
	var changes []*nats.Msg
	for key, value := range sealed {
		changes = append(changes, &nats.Msg{Subject: "$KV." + bucket + "." + key, Data: value})
	}
	return c.store(ctx, changes)
}
