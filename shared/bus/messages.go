package bus

import (
	"time"

	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

// Document is a fetched or pushed body on its way to the differ.
type Document struct {
	Feed     string
	Revision uint64 // Of the catalog, as the sender saw it.
	Via      event.Via
	Fetched  time.Time

	// PreviousCheck is the feed's last successful check before this one.
	PreviousCheck time.Time `cbor:",omitzero"`

	// Unchanged reports a check that found nothing new. There is no body.
	Unchanged bool `cbor:",omitempty"`

	// Probe follows a document whose outcome is overdue, under the same Reply. There is no body.
	Probe bool `cbor:",omitempty"`

	Base        string   `cbor:",omitempty"` // Where the body came from, if not from the feed's own URL.
	ContentType string   `cbor:",omitempty"`
	Body        []byte   `cbor:",omitempty"`
	Hashes      []uint64 `cbor:",omitempty"` // As in feed.Abridged.
	Omitted     []bool   `cbor:",omitempty"`

	// Pages takes the place of a body in a poll of a watched page or site.
	Pages *Pages `cbor:",omitempty"`

	// For names the imports, triggers and outputs that this whole document was fetched for.
	For []string `cbor:",omitempty"`

	// Reply is where the Outcome goes.
	Reply string `cbor:",omitempty"`
}

// Outcome is what the differ learnt from a Document. It is sent after the commit.
type Outcome struct {
	Feed  string
	Error string `cbor:",omitempty"` // Why the body is no feed.

	// Lost answers a Probe. If it is heard first, the document's own outcome went astray.
	Lost bool `cbor:",omitempty"`

	// NeedWhole asks for the document again with nothing omitted.
	NeedWhole bool `cbor:",omitempty"`

	Baseline bool `cbor:",omitempty"`
	Listed   int  `cbor:",omitempty"`
	New      int  `cbor:",omitempty"`
	Updated  int  `cbor:",omitempty"`
	Deleted  int  `cbor:",omitempty"`
	Gap      bool `cbor:",omitempty"` // No item is shared with the poll before.

	// Watch asks to be told of unchanged checks too, since a decision is pending.
	Watch bool `cbor:",omitempty"`

	Published []int64 `cbor:",omitempty"` // When the items not seen before were published, in Unix seconds.
	Title     string  `cbor:",omitempty"`
	Hints     feed.Hints
	Hubs      []string `cbor:",omitempty"`
	Self      string   `cbor:",omitempty"`

	Pages []PageVerdict `cbor:",omitempty"` // One for each of the document's.
}

// SetHubs keeps as much of what a document says about WebSub as an outcome may repeat.
func (o *Outcome) SetHubs(hubs []string, self string) {
	const maxHubs, maxURL = 8, 2048
	for _, hub := range hubs {
		if len(hub) <= maxURL && len(o.Hubs) < maxHubs {
			o.Hubs = append(o.Hubs, hub)
		}
	}
	if len(self) <= maxURL {
		o.Self = self
	}
}

// Changes is a record in the differ's log: what one document or expiry changed in one feed.
type Changes struct {
	Feed          event.Feed
	Revision      uint64    // Of the catalog, as the differ saw it.
	Checked       time.Time // When the document arrived.
	PreviousCheck time.Time `cbor:",omitzero"`
	Via           event.Via

	Events []Change `cbor:",omitempty"` // In sending order.

	// The rest is set only for feeds that an import, trigger or output needs.

	For      []string    `cbor:",omitempty"` // As in Document; Existing and Events then hold every item.
	Existing []feed.Item `cbor:",omitempty"` // Items that were read and gave no event.
	Listed   []string    `cbor:",omitempty"` // After a poll, the ids of all items in the feed.

	// Channel is set if a poll's document was read. Listed is then complete, even when it is empty.
	Channel *Channel `cbor:",omitempty"`
}

// Channel is what a feed says about itself.
type Channel struct {
	Title, Link, Description, Language, Author, Image string
}

// Change is one event.
type Change struct {
	Kind    event.Kind
	Revived bool   `cbor:",omitempty"`
	JSON    []byte // The event as it is published.
}

// CheckedSubject carries the time of each successful check of a feed. The notice
// is not stored, so it may only hasten what would happen anyway.
func CheckedSubject(feedID string) string { return "checked." + feedID }
