package store

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
)

const streamPrefix = "LOG_"

// Log is one service's record: a stream with a subject for each shard.
type Log struct {
	Name string

	// Followers names who reads the log's records. Nothing is purged until all
	// of them have passed it, including those that have yet to start.
	Followers []string
	// MaxLead is how many bytes the log may grow by while one of them holds up its purge.
	MaxLead int64
}

func (l Log) stream() string { return streamPrefix + strings.ToUpper(l.Name) }

func (l Log) subject(shard int) string { return "log." + l.Name + "." + strconv.Itoa(shard) }

func (l Log) open(ctx context.Context, b *bus.Bus) (jetstream.Stream, error) {
	return b.Stream(ctx, jetstream.StreamConfig{
		Name:     l.stream(),
		Subjects: []string{"log." + l.Name + ".*"},
		Discard:  jetstream.DiscardNew,
	})
}

// End returns the sequence of the log's last message.
func (l Log) End(ctx context.Context, b *bus.Bus) (uint64, error) {
	stream, err := l.open(ctx, b)
	if err != nil {
		return 0, err
	}
	return stream.CachedInfo().State.LastSeq, nil
}

func ignoreMissing(msg *jetstream.RawStreamMsg, err error) (*jetstream.RawStreamMsg, error) {
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return &jetstream.RawStreamMsg{}, nil
	}
	return msg, err
}
