package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/batch"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/codec"
)

// Shard is one writer's part of a log, with its working copy.
//
// A commit that fails may still have reached the log. So the first failure ends
// the shard, and its owner opens it again and decides afresh.
type Shard struct {
	bus     *bus.Bus
	log     Log
	stream  jetstream.Stream
	subject string
	keys    keyspace
	marks   keyspace // Holds the position, under the subject.
	batcher *batch.Batcher[[]byte]

	ctx       context.Context
	end       context.CancelCauseFunc
	grown     agenda.Bell
	compactor sync.WaitGroup
	outran    atomic.Bool // The log is too far ahead of a follower.

	mu   sync.Mutex // Held for the whole of a commit.
	at   position
	last uint64 // The subject's last sequence; past at only after an unfinished commit.
}

// position says which commit the working copy ends with.
type position struct {
	Sequence uint64
	Hash     uint64 // Of that message, to tell a different log from ours.
	Bytes    int64  // Roughly how much the log holds.

	Compaction compaction `cbor:",omitzero"`
}

var errClosed = errors.New("the shard is closed")

// OpenShard catches the working copy up with the log, and fences off any earlier writer.
func (db *DB) OpenShard(ctx context.Context, b *bus.Bus, log Log, shard int) (*Shard, error) {
	stream, err := log.open(ctx, b)
	if err != nil {
		return nil, err
	}
	subject := log.subject(shard)
	s := &Shard{
		bus: b, log: log, stream: stream, subject: subject,
		keys:  keyspace{db.badger, fmt.Sprintf("%s%d/", log.Name, shard)},
		marks: keyspace{db.badger, "position/"},
		grown: agenda.NewBell(),
	}
	// The shard outlives ctx, so that work under way at a stop can record its outcome.
	s.ctx, s.end = context.WithCancelCause(context.WithoutCancel(ctx))
	s.batcher = batch.New(bus.MaxChunk, func(commit []byte) int { return len(commit) }, func(commits [][]byte) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.write(slices.Concat(commits...), s.at)
	})
	if err = s.recover(ctx); err == nil {
		err = s.batcher.Do(appendEntry(nil, tagFence, rand.Text(), nil))
	}
	if err != nil {
		s.end(err)
		return nil, fmt.Errorf("open %s: %w", subject, err)
	}
	s.compactor.Go(s.compactWhenGrown)
	return s, nil
}

// Begin starts a transaction. One that is only read needs no ending.
func (s *Shard) Begin() *Tx { return &Tx{source: s.keys} }

// Commit returns once the transaction is in the log and in the working copy. It
// is atomic whatever its size. Concurrent commits share one write.
func (s *Shard) Commit(tx *Tx) error {
	if tx.err != nil || tx.Empty() {
		return tx.err
	}
	return s.batcher.Do(tx.encode())
}

// Watch returns once ctx ends or the shard fails, with the failure.
func (s *Shard) Watch(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case <-s.ctx.Done():
		return context.Cause(s.ctx)
	}
}

// Close ends the shard.
func (s *Shard) Close() {
	s.mu.Lock()
	s.end(errClosed)
	s.mu.Unlock()
	s.compactor.Wait()
}

// write commits entries, and stores the position that follows from at. The caller holds mu.
func (s *Shard) write(commit []byte, at position) error {
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	if err := s.keys.room(); err != nil {
		return s.fail(err)
	}
	for _, message := range messagesOf(commit) {
		ack, err := s.bus.JS.Publish(s.ctx, s.subject, message, jetstream.WithExpectLastSequencePerSubject(s.last))
		if err != nil {
			return s.fail(err)
		}
		s.last = ack.Sequence
		at = at.after(ack.Sequence, message)
	}
	if err := s.apply(commit, at); err != nil {
		return s.fail(err)
	}
	s.grown.Ring()
	return nil
}

func (s *Shard) fail(err error) error {
	s.end(fmt.Errorf("commit to %s: %w", s.subject, err))
	return context.Cause(s.ctx)
}

func (p position) after(sequence uint64, message []byte) position {
	const storedOverhead = 100
	p.Sequence, p.Hash, p.Bytes = sequence, xxh3.Hash(message), p.Bytes+int64(len(message))+storedOverhead
	return p
}

// apply writes the position last, so that an interrupted apply is simply replayed.
func (s *Shard) apply(commit []byte, at position) error {
	w := s.keys.writer()
	damage := eachEntry(commit, func(tag byte, key, value []byte) {
		switch tag {
		case tagPut:
			w.write(s.keys.key(string(key)), value)
		case tagDelete:
			w.write(s.keys.key(string(key)), nil)
		}
	})
	w.err = errors.Join(w.err, damage)
	w.write(s.marks.key(s.subject), codec.Marshal(at))
	if err := w.commit(); err != nil {
		return err
	}
	s.at = at
	return nil
}
