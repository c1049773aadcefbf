package websub

import (
	"bytes"
	"context"
	"time"

	"github.com/feedwire/feedwire/services/websub/subscription"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	recordPrefix = "feed/"
	// maxChanges is how many changes may share one commit.
	maxChanges = 256
)

// change is an edit of one feed's record.
type change struct {
	feed   string
	edit   func(*subscription.Record, time.Time)
	record *subscription.Record // As it was committed.
}

// open returns a record and its encoding. Records are sealed whole, since a topic can be as secret as a secret.
func (s *subscriber) open(tx *store.Tx, feedID string) (record *subscription.Record, plain []byte) {
	record = &subscription.Record{}
	if sealed, found := tx.Get(recordPrefix + feedID); found {
		plain, err := s.Key.Open(name+"."+feedID, sealed)
		if tx.Fail(err); err == nil && tx.Decode(plain, record) {
			return record, plain
		}
	}
	return record, nil
}

func (s *subscriber) settle(feedID string, record *subscription.Record, now time.Time) {
	record.Settle(s.Catalog.Feed(feedID), s.Catalog.Settings().PublicURL, now)
}

// read returns a record as the current configuration would have it.
func (s *subscriber) read(feedID string) (*subscription.Record, error) {
	tx := s.shard.Begin()
	record, _ := s.open(tx, feedID)
	s.settle(feedID, record, time.Now())
	return record, tx.Err()
}

// update edits a record, and returns it once that is committed.
func (s *subscriber) update(feedID string, edit func(*subscription.Record, time.Time)) (*subscription.Record, error) {
	c := &change{feed: feedID, edit: edit}
	err := s.changes.Do(c)
	return c.record, err
}

// commit runs for one group of changes at a time.
func (s *subscriber) commit(changes []*change) error {
	tx, now := s.shard.Begin(), time.Now()
	var toReport []string
	for _, c := range changes {
		record, before := s.open(tx, c.feed)
		was := record.Status(now)
		s.settle(c.feed, record, now)
		c.edit(record, now)
		s.settle(c.feed, record, now)
		c.record = record

		if record.Empty() && before == nil {
			continue
		}
		// A lease ends with no change to the record.
		if is := record.Status(now); is != was || record.Lapsed(now) {
			toReport = append(toReport, c.feed)
		}
		if record.Empty() {
			tx.Delete(recordPrefix + c.feed)
		} else if plain := codec.Marshal(record); !bytes.Equal(plain, before) {
			tx.Put(recordPrefix+c.feed, s.Key.Seal(name+"."+c.feed, plain))
		}
	}
	if err := s.shard.Commit(tx); err != nil {
		return err
	}
	for _, c := range changes {
		if next := c.record.Next(now); !next.IsZero() {
			s.requests.plan(c.feed, next)
		}
	}
	for _, feedID := range toReport {
		s.reports.plan(feedID, now)
	}
	return nil
}

// review plans every record's next step, and repeats its status, which a crash may have kept from the poller.
func (s *subscriber) review(ctx context.Context) error {
	tx := s.shard.Begin()
	tx.Scan(recordPrefix, "", func(key string, _ []byte) bool {
		feedID, now := key[len(recordPrefix):], time.Now()
		record, stored := s.open(tx, feedID)
		s.settle(feedID, record, now)
		if !bytes.Equal(codec.Marshal(record), stored) {
			s.requests.plan(feedID, now)
		} else if next := record.Next(now); !next.IsZero() {
			s.requests.plan(feedID, next)
			s.reports.plan(feedID, now)
		}
		return ctx.Err() == nil
	})
	return tx.Err()
}
