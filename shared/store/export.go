package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
)

// keepKey holds a time until which no log may be purged.
const keepKey = "keep-logs"

// KeepLogs holds off every purge until a time, so that the logs can be exported.
func KeepLogs(ctx context.Context, b *bus.Bus, until time.Time) error {
	_, err := b.Meta.PutString(ctx, keepKey, until.Format(time.RFC3339))
	return err
}

func logsAreKept(ctx context.Context, b *bus.Bus) (bool, error) {
	entry, err := b.Meta.Get(ctx, keepKey)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	until, err := time.Parse(time.RFC3339, string(entry.Value()))
	return time.Now().Before(until), err
}

// Ends returns the last sequence of every log, by its name.
func Ends(ctx context.Context, b *bus.Bus) (map[string]uint64, error) {
	ends, streams := map[string]uint64{}, b.JS.ListStreams(ctx)
	for info := range streams.Info() {
		if name, isLog := strings.CutPrefix(info.Config.Name, streamPrefix); isLog {
			// A listing may be answered by a replica that lags.
			end, err := Log{Name: strings.ToLower(name)}.End(ctx, b)
			if err != nil {
				return nil, err
			}
			ends[strings.ToLower(name)] = end
		}
	}
	return ends, streams.Err()
}

// Export hands over the log's commits up to a sequence, without their records.
// Import takes them in the same order.
func (l Log) Export(ctx context.Context, b *bus.Bus, end uint64, write func(commit []byte) error) error {
	stream, err := l.open(ctx, b)
	if err != nil {
		return err
	}
	shards, first := map[string]*assembler{}, map[string]uint64{}
	err = bus.ReadUpTo(ctx, b.JS, l.stream(), end, func(msg jetstream.Msg, sequence uint64) error {
		if shards[msg.Subject()] == nil {
			shards[msg.Subject()], first[msg.Subject()] = &assembler{}, sequence
		}
		commit, err := shards[msg.Subject()].add(sequence, msg.Data())
		var kept []byte
		err = errors.Join(err, eachEntry(commit, func(tag byte, key, value []byte) {
			if tag == tagPut || tag == tagDelete {
				kept = appendEntry(kept, tag, string(key), value)
			}
		}))
		if err != nil || kept == nil {
			return err
		}
		return write(kept)
	})
	for _, sequence := range first {
		if _, gone := stream.GetMsg(ctx, sequence); err == nil && gone != nil {
			err = fmt.Errorf("the %s log was compacted while it was read; try again: %w", l.Name, gone)
		}
	}
	return err
}

// Import applies an exported commit.
func (tx *Tx) Import(commit []byte) {
	tx.Fail(eachEntry(commit, func(tag byte, key, value []byte) {
		if tag == tagPut {
			tx.Put(string(key), value)
		} else {
			tx.Delete(string(key))
		}
	}))
}

// Placer says which shard a service's key belongs in. It gives Nowhere for one
// that is a place in a log, or can be worked out again, and a restore drops that.
type Placer func(b *bus.Bus, tx *Tx, key string) (shard int)

// Nowhere is no shard.
const Nowhere = -1
