package publisher

import (
	"context"
	"fmt"

	"github.com/feedwire/feedwire/services/publisher/outbox"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/store"
)

// session keeps an account's login sealed in the publisher's log.
type session struct {
	publisher *publisher
	account   *catalog.Account
}

// name ties a login to the settings that it was made with.
func (s session) name() string { return fmt.Sprintf("%s %q", s.account.ID, s.account.Settings) }

func (s session) Load() ([]byte, error) {
	tx := s.publisher.shard.Begin()
	sealed, _ := tx.Get(outbox.SessionKey(s.account.ID))
	login, _ := s.publisher.Key.Open(s.name(), sealed) // With other settings there is none.
	return login, tx.Err()
}

func (s session) Save(_ context.Context, login []byte) error {
	sealed := s.publisher.Key.Seal(s.name(), login)
	return s.publisher.do(func(_ outbox.Step, tx *store.Tx) { tx.Put(outbox.SessionKey(s.account.ID), sealed) })
}
