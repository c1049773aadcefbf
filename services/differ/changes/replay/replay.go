// Package replay takes successive versions of one feed through the steps that the
// poller and the differ share between them, with all state in memory.
package replay

import (
	"errors"
	"time"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

// Feed is a feed being replayed. It needs only its ID to be ready.
type Feed struct {
	ID      string
	Source  feed.Source
	Options changes.Options
	Store   store.Memory

	confirmed feed.Digest
}

// Poll checks the next version. One that is no feed is an error, and changes nothing.
func (f *Feed) Poll(body []byte, now time.Time) (changes.Result, error) {
	result, err := f.poll(body, f.confirmed, now)
	if errors.Is(err, changes.ErrNeedWhole) {
		return f.poll(body, feed.Digest{}, now)
	}
	return result, err
}

func (f *Feed) poll(body []byte, last feed.Digest, now time.Time) (changes.Result, error) {
	short := feed.Abridge(body, f.Source, last)
	if short.Unchanged {
		tx := f.Store.Begin()
		result := changes.Unchanged(tx, f.ID, f.Options, now)
		if result.NeedWhole {
			return changes.Result{}, changes.ErrNeedWhole
		}
		return result, f.Store.Commit(tx)
	}
	result, err := f.Diff(short.Body, changes.Document{Hashes: short.Digest.Items, Omitted: short.Omitted}, now)
	if err == nil {
		f.confirmed = short.Digest
	}
	return result, err
}

// Diff parses body into doc, and commits what the engine makes of it.
func (f *Feed) Diff(body []byte, doc changes.Document, now time.Time) (result changes.Result, err error) {
	if doc.Feed, err = feed.Parse(body, f.Source); err != nil {
		return result, err
	}
	tx := f.Store.Begin()
	if result, err = changes.Diff(tx, f.ID, doc, f.Options, now); err != nil {
		return result, err
	}
	return result, f.Store.Commit(tx)
}
