// Package network is the contract between the publisher and the networks that
// it posts to. Each network implements it in a package under accounts.
package network

import (
	"context"
	"net/http"
	"time"

	"github.com/feedwire/feedwire/shared/event"
)

// Network describes one type of account.
type Network struct {
	Type   string // As written in an account's type field.
	Name   string // As people write it.
	Fields []Field

	// Template is used when an automation has none.
	Template string

	// Stream marks a network that gets every selected event as it is. The rules
	// on duplicates, edits and the trash are for the others.
	Stream bool

	// Open makes a client without calling the network, so it also validates
	// settings. It returns a *SettingError for a bad one. The catalog has
	// already refused unknown settings and missing required ones.
	Open func(Account, Env) (Client, error)
}

// Field is one setting of an account.
type Field struct {
	Name     string
	Help     string
	Required bool
	Secret   bool // Never shown again once it is saved.
}

// Account is what the operator configured.
type Account struct {
	ID       string
	Settings map[string]string // By field name.
	Headers  map[string]string // Extra request headers; their values are secret.
}

// SettingError names the setting that is wrong, and never quotes a secret.
type SettingError struct{ Field, Problem string }

func (e *SettingError) Error() string { return e.Field + ": " + e.Problem }

// Env is what the publisher lends to a client.
type Env struct {
	// HTTP calls the account's own server, and follows no redirects.
	HTTP *http.Client
	// Session keeps a login across restarts.
	Session Session
	// Now is the clock for rate limits and waits. Nil means time.Now.
	Now func() time.Time
}

// Session is durable, encrypted storage for one account's login. It is emptied
// when the account's settings change.
type Session interface {
	Load() ([]byte, error) // Nil if nothing was saved.
	Save(ctx context.Context, login []byte) error
}

// Client talks to one account. It is used from many goroutines, though never
// twice at once for one post.
type Client interface {
	// Check tests the credentials, posts nothing, and says whose they are.
	Check(ctx context.Context) (string, error)

	// Compose renders an event as it would be sent, and posts nothing. The same
	// template and event always give the same message.
	Compose(ctx context.Context, template *Template, e event.Event) (Message, error)

	// Post creates a post.
	Post(ctx context.Context, send Send) (Receipt, error)
}

// Resumer is a Client that can settle a Post of unknown outcome without posting
// twice, by an idempotency key or by reading back.
type Resumer interface {
	// Resume gets the same Send as the Post did. It returns the receipt of the
	// post, creating it if it is certainly missing. It returns ErrUnsure when it
	// can never tell. After any other error the first attempt's outcome is still
	// unknown, so the next call must be Resume again, never Post.
	Resume(ctx context.Context, send Send) (Receipt, error)
}

// Editor is a Client that can change a post. Repeating an edit is harmless.
type Editor interface {
	Edit(ctx context.Context, post Receipt, send Send) (Receipt, error)
}

// Deleter is a Client that can remove a post. One that is gone already is no error.
type Deleter interface {
	Delete(ctx context.Context, post Receipt) error
}

// Message is a rendered post. Its tags are the names under which it is stored.
type Message struct {
	Text   string `json:"text"`            // What readers will see, for previews.
	Length int    `json:"length"`          // As the network counts.
	Limit  int    `json:"limit,omitempty"` // Zero if there is none.
	Image  string `json:"image,omitempty"` // The URL of the picture to attach.

	// Body is all that the client needs to send it. An edit is due only when
	// Body or Image differs from what was sent.
	Body []byte `json:"-"`
}

// Send is one attempt to create or edit a post.
type Send struct {
	// Key and Started stay the same on every attempt, also after a restart. Key
	// is unique to this creation or edit: at most 64 of [A-Za-z0-9_-].
	Key     string
	Started time.Time

	Message Message

	// Download fetches Message.Image under the address rules of the item's feed.
	Download func(ctx context.Context, url string) ([]byte, error)
}

// Receipt identifies a post on its network.
type Receipt struct {
	ID    string `cbor:",omitempty"`
	URL   string `cbor:",omitempty"` // Where people can see it, if anywhere.
	State []byte `cbor:",omitempty"` // Whatever else a later edit or deletion needs.
	Note  string `cbor:",omitempty"` // For the journal, such as why an image was left out.
}
