package store

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/agenda"
)

const (
	// compactFloor is the size below which a log is not worth compacting.
	compactFloor = 8 << 20
	chunkSize    = 512 << 10
	// followerPatience is the pause between looks at followers that hold up a purge.
	followerPatience = 5 * time.Second
)

// compaction is one that is under way. It is stored with the position, since a
// process that is run from cron may never live long enough for all of it.
type compaction struct {
	Through uint64 // The last message to purge; zero if none is under way.
	Freed   int64  // The log's size up to there.
	Next    string // The first key that has yet to be committed again.
	// Rewritten is the log's size when the last key was, and zero until then.
	Rewritten int64
}

// AwaitFollowers returns once the log may grow. An owner calls it before taking more work.
func (s *Shard) AwaitFollowers(ctx context.Context) error {
	for s.outran.Load() {
		if !agenda.Pause(ctx, followerPatience) {
			return context.Cause(ctx)
		}
	}
	return nil
}

// compactWhenGrown keeps the log within twice the live data.
func (s *Shard) compactWhenGrown() {
	for limit := int64(compactFloor); ; {
		select {
		case <-s.ctx.Done():
			return
		case <-s.grown:
		}
		if s.position().Bytes < limit {
			continue
		}
		live, err := s.keys.size()
		if err == nil && s.position().Bytes >= 2*live {
			err = s.compact(s.ctx)
		}
		if err != nil && s.ctx.Err() == nil {
			slog.Warn("could not compact a log", "subject", s.subject, "error", err)
		}
		// Measuring reads every key, so the log must first grow by a good part of them.
		limit = max(compactFloor, 2*live, s.position().Bytes+live/4)
	}
}

func (s *Shard) position() position {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.at
}

// compact commits every live key again, then purges what came before.
func (s *Shard) compact(ctx context.Context) error {
	for s.position().Compaction.Rewritten == 0 {
		if err := s.commitChunk(); err != nil {
			return err
		}
	}
	c := s.position().Compaction
	defer s.outran.Store(false)
	for {
		passed, err := s.log.passedByAll(ctx, s.bus)
		if err != nil {
			return err
		}
		kept, err := logsAreKept(ctx, s.bus)
		if err != nil {
			return err
		}
		if passed >= c.Through && !kept {
			break
		}
		if passed < c.Through && s.position().Bytes-c.Rewritten > s.log.MaxLead && !s.outran.Swap(true) {
			slog.Warn("taking no more work until the log's followers catch up; are all services running?", "subject", s.subject, "followers", s.log.Followers)
		}
		if !agenda.Pause(ctx, followerPatience) {
			return context.Cause(ctx)
		}
	}
	if err := s.stream.Purge(ctx, jetstream.WithPurgeSubject(s.subject), jetstream.WithPurgeSequence(c.Through+1)); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	at := s.at
	at.Bytes, at.Compaction = at.Bytes-c.Freed, compaction{}
	return s.apply(nil, at)
}

// commitChunk reads and commits under one lock, so that it cannot undo a newer write.
func (s *Shard) commitChunk() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := s.at
	c := &at.Compaction
	if c.Through == 0 {
		c.Through, c.Freed = at.Sequence, at.Bytes
	}
	// Never empty: the next commit needs a last message on the subject.
	commit, more := appendEntry(nil, tagFence, rand.Text(), nil), false
	err := s.keys.scan("", c.Next, func(key string, value []byte) bool {
		if more = len(commit) >= chunkSize; more {
			c.Next = key
		} else {
			commit = appendEntry(commit, tagPut, key, value)
		}
		return !more
	})
	if err != nil {
		return err
	}
	if !more {
		c.Rewritten = max(at.Bytes, 1)
	}
	return s.write(commit, at)
}
