package store

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// compactFloor is the size below which a log is not worth compacting.
	compactFloor = 8 << 20
	chunkSize    = 512 << 10
	// followerPatience is the pause between looks at followers that hold up a purge.
	followerPatience = 5 * time.Second
)

// AwaitFollowers returns once the log may grow. An owner calls it before taking more work.
func (s *Shard) AwaitFollowers(ctx context.Context) error {
	for s.outran.Load() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(followerPatience):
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
	before := s.position()
	for from, more := "", true; more; {
		var err error
		if from, more, err = s.commitChunk(from); err != nil {
			return err
		}
	}
	defer s.outran.Store(false)
	for rewritten := s.position().Bytes; ; {
		passed, err := s.log.passedByAll(ctx, s.bus)
		if err != nil {
			return err
		}
		kept, err := logsAreKept(ctx, s.bus)
		if err != nil {
			return err
		}
		if passed >= before.Sequence && !kept {
			break
		}
		if passed < before.Sequence && s.position().Bytes-rewritten > s.log.MaxLead && !s.outran.Swap(true) {
			slog.Warn("taking no more work until the log's followers catch up; are all services running?", "subject", s.subject, "followers", s.log.Followers)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(followerPatience):
		}
	}
	if err := s.stream.Purge(ctx, jetstream.WithPurgeSubject(s.subject), jetstream.WithPurgeSequence(before.Sequence+1)); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.at.Bytes -= before.Bytes
	return nil
}

// commitChunk reads and commits under one lock, so that it cannot undo a newer write.
func (s *Shard) commitChunk(from string) (next string, more bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Never empty: the next commit needs a last message on the subject.
	commit := appendEntry(nil, tagFence, rand.Text(), nil)
	err = s.keys.scan("", from, func(key string, value []byte) bool {
		if len(commit) >= chunkSize {
			next, more = key, true
			return false
		}
		commit = appendEntry(commit, tagPut, key, value)
		return true
	})
	if err != nil {
		return "", false, err
	}
	return next, more, s.write(commit)
}
