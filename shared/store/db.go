package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/disk"
)

const collectEvery = 10 * time.Minute

// DB is a process's one Badger database.
type DB struct {
	badger    *badger.DB
	stop      context.CancelFunc
	collector sync.WaitGroup
}

// Open opens or creates the database in dir.
func Open(dir string) (*DB, error) {
	if err := removeUnborn(dir); err != nil {
		return nil, err
	}
	defaults := badger.DefaultOptions(dir)
	// Badger keeps eight buffers to build tables in. With tables and a memtable of these sizes none passes 8 MiB.
	defaults.BaseTableSize, defaults.TableSizeMultiplier = 4<<20, 1
	opened, err := badger.Open(defaults.
		WithBaseLevelSize(64 << 20).
		WithLogger(badgerLog{}).
		// Unsynced, a power cut can leave a hole below a position that survived.
		WithSyncWrites(true).
		WithDetectConflicts(false).
		WithMetricsEnabled(false).
		WithMemTableSize(7 << 20).
		WithNumMemtables(2).
		WithNumCompactors(2).
		WithValueLogFileSize(64 << 20).
		// Uncompressed tables are read in place, so the page cache is the only cache.
		WithCompression(options.None).
		WithBlockCacheSize(0))
	if err != nil {
		return nil, fmt.Errorf("open %s: %w; it is a working copy, and is rebuilt if you delete it", dir, err)
	}
	ctx, stop := context.WithCancel(context.Background())
	db := &DB{badger: opened, stop: stop}
	db.collector.Go(func() { db.collect(ctx) })
	return db, nil
}

// removeUnborn deletes the empty files that a kill leaves while Badger is creating
// or deleting one. They hold nothing, but Badger refuses to open beside them.
func removeUnborn(dir string) error {
	entries, _ := os.ReadDir(dir) // Badger reports a folder that cannot be read.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Size() == 0 && slices.Contains([]string{".mem", ".vlog"}, filepath.Ext(entry.Name())) {
			if err := os.Remove(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

// Close closes the database. Its shards must have stopped.
func (db *DB) Close() error {
	db.stop()
	db.collector.Wait()
	return db.badger.Close()
}

// collect frees the space of large values, which Badger never does by itself.
func (db *DB) collect(ctx context.Context) {
	for agenda.Pause(ctx, collectEvery) {
		for freed := true; freed; {
			freed = db.badger.RunValueLogGC(0.5) == nil
		}
	}
}

// keyspace is the part of the database under one prefix.
type keyspace struct {
	badger *badger.DB
	prefix string
}

func (k keyspace) key(key string) []byte {
	return append(append(make([]byte, 0, len(k.prefix)+len(key)), k.prefix...), key...)
}

func (k keyspace) get(key string) (value []byte, found bool, err error) {
	txn := k.badger.NewTransaction(false)
	defer txn.Discard()
	item, err := txn.Get(k.key(key))
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, false, nil
	}
	if err == nil {
		value, err = item.ValueCopy(nil)
	}
	return value, err == nil, err
}

func (k keyspace) scan(prefix, from string, visit func(string, []byte) bool) error {
	return k.items(prefix, from, func(item *badger.Item) (more bool, err error) {
		err = item.Value(func(value []byte) error {
			more = visit(string(item.Key()[len(k.prefix):]), value)
			return nil
		})
		return more, err
	})
}

func (k keyspace) items(prefix, from string, visit func(*badger.Item) (bool, error)) error {
	return k.badger.View(func(txn *badger.Txn) error {
		it := txn.NewIterator(badger.IteratorOptions{Prefix: k.key(prefix)})
		defer it.Close()
		for it.Seek(k.key(from)); it.Valid(); it.Next() {
			if more, err := visit(it.Item()); !more || err != nil {
				return err
			}
		}
		return nil
	})
}

// size returns roughly how many bytes the keys and values take.
func (k keyspace) size() (total int64, err error) {
	err = k.items("", "", func(item *badger.Item) (bool, error) {
		total += item.KeySize() - int64(len(k.prefix)) + item.ValueSize()
		return true, nil
	})
	return total, err
}

// wipe deletes every key. Badger's own DropPrefix would stop all other writers.
func (k keyspace) wipe() error {
	w := k.writer()
	err := k.items("", "", func(item *badger.Item) (bool, error) {
		w.write(bytes.Clone(item.Key()), nil)
		return w.err == nil, nil
	})
	return errors.Join(err, w.commit())
}

// writer applies changes in order, in one transaction unless they exceed Badger's limit.
type writer struct {
	badger *badger.DB
	txn    *badger.Txn
	err    error
}

func (k keyspace) writer() *writer {
	return &writer{badger: k.badger, txn: k.badger.NewTransaction(true), err: k.room()}
}

func (k keyspace) room() error { return disk.Room(k.badger.Opts().Dir) }

// write sets a full key, or deletes it if value is nil.
func (w *writer) write(key, value []byte) {
	if w.err != nil {
		return
	}
	if w.err = w.try(key, value); errors.Is(w.err, badger.ErrTxnTooBig) {
		if w.err = w.txn.Commit(); w.err == nil {
			w.txn = w.badger.NewTransaction(true)
			w.err = w.try(key, value)
		}
	}
}

func (w *writer) try(key, value []byte) error {
	if value == nil {
		return w.txn.Delete(key)
	}
	return w.txn.Set(key, value)
}

func (w *writer) commit() error {
	defer w.txn.Discard()
	if w.err != nil {
		return w.err
	}
	return w.txn.Commit()
}

type badgerLog struct{}

func (badgerLog) Errorf(format string, v ...any) { slog.Error("Badger: " + fmt.Sprintf(format, v...)) }
func (badgerLog) Warningf(format string, v ...any) {
	slog.Debug("Badger: " + fmt.Sprintf(format, v...))
}
func (badgerLog) Infof(string, ...any)  {}
func (badgerLog) Debugf(string, ...any) {}
