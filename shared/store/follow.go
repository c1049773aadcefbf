package store

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
)

const (
	// batchBytes bounds what a follower is handed at once, unless one commit is larger.
	batchBytes = 1 << 20
	// idleStride is how much log a follower may pass over before it should store its cursor.
	idleStride = 256 << 10
)

// Cursor is a follower's place in a log. Its zero value is the beginning.
type Cursor struct {
	// Done is the last message handled.
	Done uint64
	// Resume is where reading must start again: before Done while another shard's
	// commit is only partly in the log.
	Resume uint64
}

// Batch is the records of some consecutive commits.
type Batch struct {
	Records [][]byte
	Cursor  Cursor // After these records.

	// Save asks to store the cursor even if the records led to nothing, so that
	// the log can be compacted.
	Save bool
}

// Follow hands the log's records after from to handle, in order, until ctx ends
// or handle fails.
func (l Log) Follow(ctx context.Context, b *bus.Bus, from Cursor, handle func(Batch) error) error {
	if _, err := l.open(ctx, b); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	messages, err := bus.Read(ctx, b.JS, l.stream(), from.Resume, bus.InBulk)
	if err != nil {
		return err
	}
	var (
		shards        = map[string]*assembler{}
		batch         Batch
		size, unsaved int
	)
	for {
		msg, metadata, err := messages.Next()
		if err != nil {
			return fmt.Errorf("follow the %s log: %w", l.Name, err)
		}
		sequence := metadata.Sequence.Stream
		if shards[msg.Subject()] == nil {
			shards[msg.Subject()] = &assembler{}
		}
		commit, err := shards[msg.Subject()].add(sequence, msg.Data())
		if err != nil {
			return err
		}
		if sequence <= from.Done {
			continue
		}
		err = eachEntry(commit, func(tag byte, _, value []byte) {
			switch tag {
			case tagRecord:
				batch.Records = append(batch.Records, value)
			case tagFence: // It may begin a compaction, which waits for us.
				batch.Save = true
			}
		})
		if err != nil {
			return err
		}
		if size += len(msg.Data()); size < batchBytes && metadata.NumPending > 0 {
			continue
		}
		if unsaved += size; unsaved >= idleStride {
			batch.Save, unsaved = true, 0
		}
		batch.Cursor = cursorAt(sequence, shards)
		if err := handle(batch); err != nil {
			return err
		}
		batch, size = Batch{}, 0
	}
}

func cursorAt(sequence uint64, shards map[string]*assembler) Cursor {
	cursor := Cursor{Done: sequence, Resume: sequence}
	for _, parts := range shards {
		if parts.began != 0 {
			cursor.Resume = min(cursor.Resume, parts.began-1)
		}
	}
	return cursor
}

func (l Log) cursorKey(follower string) string { return "passed." + l.Name + "." + follower }

// Passed lets compaction purge up to a cursor that the follower has stored.
func (l Log) Passed(ctx context.Context, b *bus.Bus, follower string, cursor Cursor) error {
	_, err := bus.Insist(ctx, b.JS, func(ctx context.Context) (uint64, error) {
		return b.Meta.PutString(ctx, l.cursorKey(follower), strconv.FormatUint(cursor.Resume, 10))
	})
	return err
}

// passedByAll returns the sequence up to which no follower needs the log.
func (l Log) passedByAll(ctx context.Context, b *bus.Bus) (uint64, error) {
	least := ^uint64(0)
	for _, follower := range l.Followers {
		entry, err := b.Meta.Get(ctx, l.cursorKey(follower))
		if errors.Is(err, jetstream.ErrKeyNotFound) {
			return 0, nil
		}
		if err != nil {
			return 0, err
		}
		passed, err := strconv.ParseUint(string(entry.Value()), 10, 64)
		if err != nil {
			return 0, err
		}
		least = min(least, passed)
	}
	return least, nil
}

// DifferLog is the log whose records are bus.Changes.
func DifferLog(shards int) Log {
	log := Log{Name: "differ", MaxLead: 1 << 30, Followers: []string{RelayFollower, ComposerFollower}}
	for shard := range shards {
		log.Followers = append(log.Followers, PublisherFollower(shard))
	}
	return log
}

// The names of the relay and the composer among the followers of the differ's log.
const (
	RelayFollower    = "relay"
	ComposerFollower = "composer"
)

// PublisherFollower names a publisher shard among the followers of the differ's log.
func PublisherFollower(shard int) string { return "publisher-" + strconv.Itoa(shard) }
