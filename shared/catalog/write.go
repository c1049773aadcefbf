package catalog

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/codec"
)

// maxEntrySize is far above any real entry, and within one NATS message.
const maxEntrySize = 512 << 10

// Prepare readies an entry that did not come from the file for Save: it keeps
// the secrets that were left out, and checks it against the catalog.
func (c *Catalog) Prepare(entry Entry) error {
	old := c.Get(entry.Ref())
	if old != nil {
		if old.History().FromFile {
			return fmt.Errorf("%s %w", entry.Ref(), ErrReadOnly)
		}
		entry.keepSecrets(old, c.rules)
	}
	if err := entry.validate(c.rules); err != nil {
		return err
	}
	for _, ref := range entry.references() {
		if c.Get(ref.to) == nil && (old == nil || !slices.Contains(old.references(), ref)) {
			return invalid(ref.field, "there is no %s", ref.to)
		}
	}
	if o, isOutput := entry.(*Output); isOutput {
		return o.checkPrivacy(c.SourcesOf(o))
	}
	if old != nil {
		return entry.replaces(old)
	}
	return nil
}

// Save prepares and stores entries, and returns once this copy shows them.
func (c *Catalog) Save(ctx context.Context, entries ...Entry) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	var changes []*nats.Msg
	for _, entry := range entries {
		if err := c.Prepare(entry); err != nil {
			return err
		}
		change, err := c.put(entry)
		if err != nil {
			return err
		}
		changes = append(changes, change)
	}
	return c.store(ctx, changes)
}

// Delete removes an entry that did not come from the file. An account must be
// unused, since its automations would silently stop.
func (c *Catalog) Delete(ctx context.Context, ref Ref) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	switch entry := c.Get(ref); {
	case entry == nil:
		return fmt.Errorf("%s %w", ref, ErrNotFound)
	case entry.History().FromFile:
		return fmt.Errorf("%s %w", ref, ErrReadOnly)
	}
	if ref.Kind == KindAccounts {
		for user := range c.After(KindAutomations, "") {
			if slices.Contains(user.(*Automation).Accounts, ref.ID) {
				return fmt.Errorf("%s %w by %s; take it out there first", ref, ErrInUse, user.Ref())
			}
		}
	}
	return c.store(ctx, []*nats.Msg{removal(ref)})
}

// Reconcile makes the catalog's file entries equal to the file's. If it refuses
// any of them, it changes nothing.
func (c *Catalog) Reconcile(ctx context.Context, file *File) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	changes := map[Kind][]*nats.Msg{}
	for _, entry := range file.Entries {
		ref := entry.Ref()
		if old := c.Get(ref); old != nil {
			if err := entry.replaces(old); err != nil {
				file.reject(ref, err)
			}
			if old.History().FromFile && sameFields(old, entry) {
				continue
			}
		}
		change, err := c.put(entry)
		if err != nil {
			file.reject(ref, err)
		}
		changes[ref.Kind] = append(changes[ref.Kind], change)
	}
	if err := file.err(); err != nil {
		return err
	}
	// Feeds come last, so that nothing is fetched before all who want it are known.
	var ordered []*nats.Msg
	for _, kind := range slices.Concat([]Kind{KindSettings}, Listed[1:], Listed[:1]) {
		ordered = append(ordered, changes[kind]...)
		for _, old := range c.where(kind, func(old Entry) bool { return old.History().FromFile && !file.defines(old.Ref()) }) {
			ordered = append(ordered, removal(old.Ref()))
		}
	}
	return c.store(ctx, ordered)
}

func sameFields(a, b Entry) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}

func (c *Catalog) put(entry Entry) (*nats.Msg, error) {
	ref, meta := entry.Ref(), entry.History()
	meta.Updated = time.Now().UTC()
	meta.Created = meta.Updated
	if old := c.Get(ref); old != nil {
		meta.Created = old.History().Created
	}
	if o, isOutput := entry.(*Output); isOutput {
		o.dateSources(c.Output(o.ID))
	}
	plain := codec.Marshal(entry)
	if len(plain) > maxEntrySize {
		return nil, invalid("", "%s is larger than the limit of %d KiB", ref, maxEntrySize>>10)
	}
	return &nats.Msg{Subject: subjectOf(ref), Data: c.key.Seal(ref.key(), plain)}, nil
}

func removal(ref Ref) *nats.Msg {
	return &nats.Msg{Subject: subjectOf(ref), Header: nats.Header{"KV-Operation": {"DEL"}}}
}

func subjectOf(ref Ref) string { return "$KV." + bucket + "." + ref.key() }

// store publishes to the bucket's stream directly: its client would sync each key alone.
func (c *Catalog) store(ctx context.Context, changes []*nats.Msg) error {
	var revision uint64
	for group := range slices.Chunk(changes, bus.MaxBatch) {
		var err error
		if revision, err = c.bus.PublishAll(ctx, c.bus.JS, group); err != nil {
			return fmt.Errorf("save to the catalog: %w", err)
		}
	}
	return c.WaitFor(ctx, revision)
}

func allowBatches(ctx context.Context, b *bus.Bus) error {
	stream, err := bus.Lookup(ctx, b.JS, "KV_"+bucket)
	if err != nil {
		return err
	}
	if config := stream.CachedInfo().Config; !config.AllowAtomicPublish {
		config.AllowAtomicPublish = true
		_, err = b.JS.UpdateStream(ctx, config)
	}
	return err
}
