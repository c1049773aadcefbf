package store

import (
	"maps"
	"slices"
	"strings"

	"github.com/feedwire/feedwire/shared/codec"
)

// source is the committed state under a transaction.
type source interface {
	get(key string) (value []byte, found bool, err error)
	scan(prefix, from string, visit func(key string, value []byte) bool) error
}

// Tx collects changes to commit together. Its reads see its own writes.
//
// Transactions are not isolated from each other: a caller makes sure that it
// alone works on its keys, such as one feed's, until the commit returns.
//
// A read that fails finds nothing and spoils the transaction, so that decisions
// need no error paths and still nothing wrong is committed.
type Tx struct {
	source  source
	writes  map[string][]byte // A nil value deletes.
	records [][]byte
	err     error
}

// Get returns a key's value, which the caller must not change.
func (tx *Tx) Get(key string) ([]byte, bool) {
	if value, written := tx.writes[key]; written {
		return value, value != nil
	}
	value, found, err := tx.source.get(key)
	tx.Fail(err)
	return value, found
}

// Put sets a key. The caller must not change value afterwards.
func (tx *Tx) Put(key string, value []byte) {
	if value == nil {
		value = []byte{}
	}
	tx.write(key, value)
}

// Delete removes a key, if it exists.
func (tx *Tx) Delete(key string) { tx.write(key, nil) }

func (tx *Tx) write(key string, value []byte) {
	if tx.writes == nil {
		tx.writes = map[string][]byte{}
	}
	tx.writes[key] = value
}

// Load decodes a key's value into v and reports whether there was one.
func (tx *Tx) Load(key string, v any) bool {
	value, found := tx.Get(key)
	return found && tx.Decode(value, v)
}

// Decode decodes a value that Scan gave into v and reports whether it could.
func (tx *Tx) Decode(value []byte, v any) bool {
	err := codec.Unmarshal(value, v)
	tx.Fail(err)
	return err == nil
}

// Save encodes v under a key.
func (tx *Tx) Save(key string, v any) { tx.Put(key, codec.Marshal(v)) }

// Scan visits the keys that have prefix, in order, starting at from if that
// sorts after prefix, until visit returns false. Visit may write to tx, and the
// running scan does not see that. The value is valid only during the call.
//
// Its cost includes a pass over the transaction's own writes.
func (tx *Tx) Scan(prefix, from string, visit func(key string, value []byte) bool) {
	from = max(prefix, from)
	own := map[string][]byte{}
	for key, value := range tx.writes {
		if key >= from && strings.HasPrefix(key, prefix) {
			own[key] = value
		}
	}
	waiting := slices.Sorted(maps.Keys(own))
	more := true
	visitOwn := func() {
		if value := own[waiting[0]]; value != nil {
			more = visit(waiting[0], value)
		}
		waiting = waiting[1:]
	}
	tx.Fail(tx.source.scan(prefix, from, func(key string, value []byte) bool {
		for more && len(waiting) > 0 && waiting[0] <= key {
			visitOwn()
		}
		if _, replaced := own[key]; more && !replaced {
			more = visit(key, value)
		}
		return more
	}))
	for more && len(waiting) > 0 {
		visitOwn()
	}
}

// DeletePrefix removes every key that has prefix.
func (tx *Tx) DeletePrefix(prefix string) {
	tx.Scan(prefix, "", func(key string, _ []byte) bool {
		tx.Delete(key)
		return true
	})
}

// Emit adds a record for the log's followers.
func (tx *Tx) Emit(record []byte) { tx.records = append(tx.records, record) }

// Empty reports whether there is nothing to commit.
func (tx *Tx) Empty() bool { return len(tx.writes) == 0 && len(tx.records) == 0 }

// Fail spoils the transaction, unless err is nil.
func (tx *Tx) Fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// Err returns what spoiled the transaction.
func (tx *Tx) Err() error { return tx.err }
