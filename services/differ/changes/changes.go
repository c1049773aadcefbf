// Package changes decides which items of a feed are new, updated or deleted.
//
// It does no I/O and reads no clock. All state goes through a transaction, and
// no two feeds share a key. Calls for one feed must not overlap.
package changes

import (
	"errors"
	"time"

	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

// ErrNeedWhole means that an omitted item is needed after all. The caller
// discards the transaction and sends the document again with nothing omitted.
var ErrNeedWhole = errors.New("an omitted item is needed: send the whole document")

// Document is one version of a feed.
type Document struct {
	Feed    *feed.Feed // The parse of the body, which may be abridged.
	Hashes  []uint64   // The raw hash of every item element, or nil.
	Omitted []bool     // Which of those the body leaves out, or nil.

	// Partial marks a push: absence from it means nothing, and it may render an
	// item differently from a poll. It is ignored until a poll has set the baseline.
	Partial bool
}

// Options are a feed's settings, and what the caller wants to be told.
type Options struct {
	ContentUpdates bool // Also announce edits that carry no date.
	Existing       bool // Fill Result.Existing and Result.ListedIDs.
	Explain        bool // Fill Result.Decisions.
}

// Result is what a check found.
type Result struct {
	Baseline bool
	Feed     event.Feed // Only the title and link, as of the last poll.
	Changes  []Change   // In sending order: oldest first.
	Listed   int        // Items in the document.
	Gap      bool       // This poll and the one before both have items, and share none.

	// Watch is set while a decision waits for time to pass, so that unchanged
	// checks matter.
	Watch bool
	// NeedWhole is set by Unchanged when a revival is due for an item whose content
	// we lack. The next check should be unconditional and omit nothing.
	NeedWhole bool

	NextExpiry time.Time   // This feed's, or zero.
	Published  []time.Time // The dates of the items never seen before.

	Existing  []feed.Item // The parsed, live entries that gave no change.
	ListedIDs []string    // For a poll, every live item that it lists, in order.
	Decisions []Decision
}

// Change is an event to send.
type Change struct {
	ID      string // Of the event.
	Kind    event.Kind
	Item    feed.Item
	Reason  Reason
	Revived bool   // The item is new again after a deletion.
	Diff    string // What changed on a web page.
}

// Decision explains what became of one entry, tombstone or expiry.
type Decision struct {
	ItemID string     `json:"id"`
	Title  string     `json:"title,omitempty"`
	URL    string     `json:"url,omitempty"`
	Match  Match      `json:"match,omitempty"` // How the entry was recognised, if it was.
	Kind   event.Kind `json:"event,omitempty"`
	Reason Reason     `json:"reason"`
}
