package outbox

import (
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

const (
	accountPrefix = "account/"
	sessionPrefix = "session/"
)

// SessionKey is where an account's login is kept.
func SessionKey(accountID string) string { return sessionPrefix + accountID }

// account is the queues of one account.
type account struct {
	id string
	standing

	lanes   map[string]*lane // By feed.
	ready   []*lane          // Those whose first post may be able to go.
	paced   []*lane          // Those whose first post waits only for the spacing.
	sending int
	counts  map[calls.PostState]int
}

// standing is what is stored of an account.
type standing struct {
	Paused     string    `cbor:",omitempty"`
	PausedAt   time.Time `cbor:",omitzero"` // The version of the account that was refused.
	Resumed    time.Time `cbor:",omitzero"`
	NotBefore  time.Time `cbor:",omitzero"`
	LastPost   time.Time `cbor:",omitzero"`
	LastFailed time.Time `cbor:",omitzero"`
}

func (s Step) accountOf(id string) *account {
	a := s.accounts[id]
	if a == nil {
		a = &account{id: id, lanes: map[string]*lane{}, counts: map[calls.PostState]int{}}
		s.tx.Load(accountPrefix+id, &a.standing)
		s.accounts[id] = a
	}
	return a
}

func (s Step) saveStanding(a *account) { s.tx.Save(accountPrefix+a.id, a.standing) }

// pausedFor returns why an account takes no posts. Saving it again lifts a pause.
func (a *account) pausedFor(config *catalog.Account) string {
	switch {
	case config == nil:
		return "the account was removed"
	case config.Disabled:
		return "the account is disabled"
	case a.PausedAt.Equal(config.Updated):
		return a.Paused
	}
	return ""
}
