package store

import (
	"context"

	"github.com/feedwire/feedwire/shared/bus"
)

// Backlog counts the messages that the slowest running follower has yet to read.
// The stored cursors cannot tell, since an idle follower seldom stores its own.
func (l Log) Backlog(ctx context.Context, b *bus.Bus) (most int, err error) {
	stream, err := l.open(ctx, b)
	if err != nil {
		return 0, err
	}
	readers := stream.ListConsumers(ctx)
	for reader := range readers.Info() {
		most = max(most, int(reader.NumPending))
	}
	return most, readers.Err()
}
