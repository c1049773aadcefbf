package bus

import "context"

// DocumentsWaiting counts the messages in the differ's queue.
func (b *Bus) DocumentsWaiting(ctx context.Context) (int, error) {
	stream, err := b.JS.Stream(ctx, documentsStream)
	if err != nil {
		return 0, err
	}
	return int(stream.CachedInfo().State.Msgs), nil
}
