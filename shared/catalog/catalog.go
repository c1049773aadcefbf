// Package catalog holds what the operator configured: settings, feeds, accounts,
// automations and outputs. They come from the configuration file and the API, are
// validated here, and are stored encrypted in a JetStream bucket that every
// process mirrors in memory.
package catalog

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/progress"
	"github.com/feedwire/feedwire/shared/secret"
)

const bucket = "CATALOG"

// Catalog is a process's live copy of the catalog. It is safe for concurrent use.
type Catalog struct {
	bus   *bus.Bus
	key   *secret.Key
	rules Rules

	writing sync.Mutex

	listening sync.Mutex // Held while listeners run.
	listeners map[*Listener]struct{}

	mu      sync.RWMutex
	entries map[Kind]*collection
	client  *fetch.Client

	readers  atomic.Pointer[readers]  // Nil when a change has outdated it.
	sources  atomic.Pointer[sync.Map] // What SourcesOf has found since the last change, by *Output.
	revision progress.Mark
}

// Listener hears of a change: old is nil for an addition, and current for a removal.
// It must be quick, and must not write to the catalog.
type Listener func(old, current Entry)

// Open loads the catalog, and keeps it current until ctx ends.
func Open(ctx context.Context, b *bus.Bus, key *secret.Key, rules Rules) (*Catalog, error) {
	kv, err := b.Bucket(ctx, bucket)
	if err != nil {
		return nil, err
	}
	if err := allowBatches(ctx, b); err != nil {
		return nil, err
	}
	c := &Catalog{
		bus: b, key: key, rules: rules,
		listeners: map[*Listener]struct{}{},
		entries:   map[Kind]*collection{},
		client:    fetch.NewClient(fetch.Allowed{}),
	}
	c.sources.Store(&sync.Map{})
	for kind := range blanks {
		c.entries[kind] = &collection{byID: map[string]Entry{}}
	}
	watcher, err := kv.WatchAll(ctx)
	if err != nil {
		return nil, err
	}
	for update := range watcher.Updates() {
		if update == nil {
			go c.follow(watcher)
			// In a cluster, what we loaded may be from a replica that lags.
			return c, c.Refresh(ctx)
		}
		if err := c.apply(update); err != nil {
			return nil, errors.Join(err, watcher.Stop())
		}
	}
	return nil, errors.New("stopped while loading the catalog")
}

func (c *Catalog) follow(watcher jetstream.KeyWatcher) {
	for update := range watcher.Updates() {
		if err := c.apply(update); err != nil {
			slog.Error("cannot read a change to the catalog", "key", update.Key(), "error", err)
		}
	}
}

func (r Ref) key() string { return string(r.Kind) + "." + r.ID }

func (c *Catalog) apply(update jetstream.KeyValueEntry) error {
	defer c.revision.Reach(update.Revision())
	kind, id, _ := strings.Cut(update.Key(), ".")
	blank, known := blanks[Kind(kind)]
	if !known {
		return fmt.Errorf("the catalog holds %s, which this feedwire does not know; upgrade feedwire", kind)
	}
	var current Entry
	if update.Operation() == jetstream.KeyValuePut {
		plain, err := c.key.Open(update.Key(), update.Value())
		if err != nil {
			return err
		}
		current = blank()
		if err := codec.Unmarshal(plain, current); err != nil {
			return err
		}
		id = current.Ref().ID // Shares the entry's string.
	}

	c.listening.Lock()
	defer c.listening.Unlock()
	if old := c.replace(Ref{Kind(kind), id}, current); old != nil || current != nil {
		for listener := range c.listeners {
			(*listener)(old, current)
		}
	}
	return nil
}

func (c *Catalog) replace(ref Ref, current Entry) (old Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	old = c.entries[ref.Kind].set(ref.ID, current)
	c.sources.Store(&sync.Map{})
	switch ref.Kind {
	case KindAutomations, KindOutputs:
		c.readers.Store(nil)
	case KindSettings:
		allowed, _ := fetch.ParseAllowed(c.settings().Network.Allow) // Checked when saved.
		c.client.Close()
		c.client = fetch.NewClient(allowed)
	}
	return old
}

// Listen tells listener of every entry as an addition, then of each change, until stop is called.
func (c *Catalog) Listen(listener Listener) (stop func()) {
	c.listening.Lock()
	defer c.listening.Unlock()
	c.listeners[&listener] = struct{}{}
	// Only apply changes the entries, and it is waiting for us.
	for _, kind := range append([]Kind{KindSettings}, Listed...) {
		for _, entry := range c.entries[kind].byID {
			listener(nil, entry)
		}
	}
	return func() {
		c.listening.Lock()
		defer c.listening.Unlock()
		delete(c.listeners, &listener)
	}
}

// Revision grows with each change. Send it along with work, for WaitFor.
func (c *Catalog) Revision() uint64 { return c.revision.Position() }

// Refresh returns once this copy has seen every change that was stored before the call.
func (c *Catalog) Refresh(ctx context.Context) error {
	stream, err := bus.Lookup(ctx, c.bus.JS, "KV_"+bucket)
	if err != nil {
		return err
	}
	return c.WaitFor(ctx, stream.CachedInfo().State.LastSeq)
}

// WaitFor returns once this copy and its listeners have seen a revision.
func (c *Catalog) WaitFor(ctx context.Context, revision uint64) error {
	return c.revision.Await(ctx, revision)
}
