package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	// cutTimeout bounds how long the differ can be held up.
	cutTimeout = 30 * time.Second
	// writeTimeout bounds how long compaction can be held up.
	writeTimeout = time.Hour
)

// Cut is a moment at which every follower had taken in all of the differ's log.
// A backup from any other would lose events, or make them twice.
type Cut struct {
	service.Env
	logs    map[string]uint64 // The last sequences.
	items   uint64
	catalog func(yield func(string, []byte) bool)
}

// Take pauses the differ until its followers have caught up, which usually takes
// milliseconds. Everything else goes on. Call Release even if it fails.
func (c *Cut) Take(ctx context.Context) error {
	if err := store.KeepLogs(ctx, c.Bus, time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, cutTimeout)
	defer cancel()
	defer c.Bus.PauseDocuments(context.WithoutCancel(ctx), time.Time{}) //nolint:errcheck // The pause also ends by itself.
	if err := c.Bus.PauseDocuments(ctx, time.Now().Add(cutTimeout)); err != nil {
		return err
	}
	for {
		steady, err := c.try(ctx)
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("the services did not catch up with the differ within %v; try again: %w", cutTimeout, err)
		}
		if steady || err != nil {
			return err
		}
	}
}

func (c *Cut) try(ctx context.Context) (steady bool, err error) {
	differ := store.DifferLog(c.Bus.Shards)
	before, err := differ.End(ctx, c.Bus)
	if err != nil {
		return false, err
	}
	if err := calls.AwaitFollowers(ctx, c.Bus, calls.CatchUpRequest{LogEnd: before}, c.Catalog.Count(catalog.KindOutputs) > 0); err != nil {
		return false, err
	}
	if c.logs, err = store.Ends(ctx, c.Bus); err != nil {
		return false, err
	}
	items, err := bus.Lookup(ctx, c.Bus.Items, bus.ItemsStream)
	if err != nil {
		return false, err
	}
	c.items = items.CachedInfo().State.LastSeq
	after, err := differ.End(ctx, c.Bus)
	if after == before {
		c.catalog = c.Catalog.Export()
	}
	return after == before, err
}

// Release lets compaction go on.
func (c *Cut) Release(ctx context.Context) {
	_ = store.KeepLogs(context.WithoutCancel(ctx), c.Bus, time.Time{}) // Otherwise it lapses.
}

// Write writes the backup. After an error what it wrote has no end, and cannot be restored.
func (c *Cut) Write(ctx context.Context, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	packed, err := zstd.NewWriter(out, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	write := func(v any) error {
		_, err := packed.Write(codec.Marshal(v))
		return err
	}
	if err := write(Header{Magic: magic, Format: bus.Format, Created: time.Now().UTC(), Proof: c.Key.Seal(magic, nil)}); err != nil {
		return err
	}
	for key, sealed := range c.catalog {
		if err := write(part{catalogEntry, key, sealed}); err != nil {
			return err
		}
	}
	for name, last := range c.logs {
		if err := (store.Log{Name: name}).Export(ctx, c.Bus, last, func(commit []byte) error { return write(part{logCommit, name, commit}) }); err != nil {
			return err
		}
	}
	err = bus.ReadUpTo(ctx, c.Bus.Items, bus.ItemsStream, c.items, func(msg jetstream.Msg, sequence uint64) error {
		if !bus.IsEvent(msg.Headers(), sequence) {
			return nil
		}
		return write(part{publicEvent, msg.Subject(), msg.Data()})
	})
	if err != nil {
		return err
	}
	return errors.Join(write(part{Kind: end}), packed.Close())
}
