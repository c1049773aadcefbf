package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/bus"
)

// replayStep is how much of the log goes into one Badger write during recovery.
const replayStep = 1 << 20

// recover makes the working copy equal to the log.
func (s *Shard) recover(ctx context.Context) error {
	tx := &Tx{source: s.marks}
	tx.Load(s.subject, &s.at)
	if tx.err != nil {
		return tx.err
	}
	known, err := s.positionIsInLog(ctx)
	if err != nil {
		return err
	}
	if !known {
		// The position goes first, so that an interrupted wipe is done again.
		if err := s.apply(nil, position{}); err != nil {
			return err
		}
		if err := s.keys.wipe(); err != nil {
			return err
		}
	}
	return s.replay(ctx)
}

func (s *Shard) positionIsInLog(ctx context.Context) (bool, error) {
	if s.at.Sequence == 0 {
		return false, nil
	}
	msg, err := ignoreMissing(s.stream.GetMsg(ctx, s.at.Sequence))
	return err == nil && msg.Subject == s.subject && xxh3.Hash(msg.Data) == s.at.Hash, err
}

// replay applies the commits after the position. If a former owner is still
// writing meanwhile, our fence is rejected and we start over.
func (s *Shard) replay(ctx context.Context) error {
	end, err := bus.Insist(ctx, s.bus.JS, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return ignoreMissing(s.stream.GetLastMsgForSubject(ctx, s.subject))
	})
	if err != nil {
		return err
	}
	if s.last = s.at.Sequence; s.last >= end.Sequence {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	messages, err := bus.Read(ctx, s.bus.JS, s.log.stream(), s.last, bus.InBulk, s.subject)
	if err != nil {
		return err
	}
	var (
		parts      assembler
		commits    []byte
		at, latest = s.at, s.at
		first      = s.last
	)
	for s.last < end.Sequence {
		msg, metadata, err := messages.Next()
		if err != nil {
			return err
		}
		s.last = metadata.Sequence.Stream
		first = cmp.Or(first, s.last)
		latest = latest.after(s.last, msg.Data())
		commit, err := parts.add(s.last, msg.Data())
		if err != nil {
			return err
		}
		if commit != nil {
			commits, at = append(commits, commit...), latest
		}
		if len(commits) >= replayStep {
			if err := s.apply(commits, at); err != nil {
				return err
			}
			commits = nil
		}
	}
	// A former owner's purge may have taken deletions from under us.
	if _, err := s.stream.GetMsg(ctx, first); err != nil {
		return errors.Join(fmt.Errorf("the log changed during replay: %w", err), s.apply(nil, position{}))
	}
	return s.apply(commits, at)
}
