// Package store keeps the state that cannot be fetched again: a key-value store
// whose record is a JetStream log and whose working copy is Badger.
//
// A shard is one subject of a log with one writer. A commit is the log's
// acknowledgement; Badger follows it and can always be rebuilt from it.
package store
