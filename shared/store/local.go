package store

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/feedwire/feedwire/shared/agenda"
)

const flushEvery = time.Second

// Local keeps state that can be learnt again, such as due times. It is in Badger
// only, and a crash loses its last second.
type Local struct {
	keys keyspace

	flushing sync.Mutex
	mu       sync.RWMutex
	// Committed writes that Badger lacks: fresh ones, and those being flushed.
	fresh, inFlight map[string][]byte
}

// Local returns a service shard's unlogged state.
func (db *DB) Local(service string, shard int) *Local {
	return &Local{keys: keyspace{db.badger, fmt.Sprintf("local-%s%d/", service, shard)}, fresh: map[string][]byte{}}
}

// Begin starts a transaction. One that is only read needs no ending.
func (l *Local) Begin() *Tx { return &Tx{source: l} }

// Commit makes a transaction's writes visible at once, and stores them with the next flush.
func (l *Local) Commit(tx *Tx) error {
	if tx.err != nil {
		return tx.err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.Copy(l.fresh, tx.writes)
	return nil
}

// Run flushes each second until ctx ends. Call Flush once more after the last commit.
func (l *Local) Run(ctx context.Context) error { return agenda.Repeat(ctx, flushEvery, l.Flush) }

// Flush stores what has been committed.
func (l *Local) Flush() error {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mu.Lock()
	writes := l.fresh
	if len(writes) == 0 {
		l.mu.Unlock()
		return nil
	}
	l.fresh, l.inFlight = map[string][]byte{}, writes
	l.mu.Unlock()

	w := l.keys.writer()
	for key, value := range writes {
		w.write(l.keys.key(key), value)
	}
	err := w.commit()

	l.mu.Lock()
	defer l.mu.Unlock()
	l.inFlight = nil
	return err
}

func (l *Local) get(key string) ([]byte, bool, error) {
	l.mu.RLock()
	value, written := l.fresh[key]
	if !written {
		value, written = l.inFlight[key]
	}
	l.mu.RUnlock()
	if written {
		return value, value != nil, nil
	}
	return l.keys.get(key)
}

func (l *Local) scan(prefix, from string, visit func(string, []byte) bool) error {
	if err := l.Flush(); err != nil {
		return err
	}
	return l.keys.scan(prefix, from, visit)
}
