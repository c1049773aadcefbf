package changes

import "github.com/feedwire/feedwire/shared/feed"

// A serial numbers a feed's items from 1, in the order that we met them.
type serial uint64

// listing is a feed's last poll: all that a check reads unless something changed.
type listing struct {
	Born      int64    `cbor:"1,keyasint"` // Unix nanoseconds of the baseline, which ids derive from.
	Title     string   `cbor:"2,keyasint,omitempty"`
	Link      string   `cbor:"3,keyasint,omitempty"`
	Rows      rowList  `cbor:"4,keyasint"`
	Discarded []uint64 `cbor:"5,keyasint,omitempty"` // Raw hashes of the elements that gave no entry.
	// Emptied means that the last poll had no items. Rows then stay as they
	// were, since such a feed usually comes back.
	Emptied    bool   `cbor:"6,keyasint,omitempty"`
	Last       serial `cbor:"7,keyasint,omitempty"`
	Swept      serial `cbor:"8,keyasint,omitempty"` // Where pruning resumes.
	NextExpiry int64  `cbor:"9,keyasint,omitempty"`
	// ExactNumbers is how the feed's words are folded. It is set at the baseline
	// and never after, since the keys of remembered items cannot be made anew.
	ExactNumbers bool `cbor:"10,keyasint,omitempty"`
}

// row is one entry of a poll. An item that is listed twice has two.
type row struct {
	raw    uint64 // The hash of its bytes, or zero.
	serial serial
	print  fingerprint
	state  rowState
}

type rowList []row

// rowState repeats what a check must know of an item without loading its record.
type rowState uint8

const (
	rowDeleted rowState = 1 << iota
	rowWatched
)

// record is what is remembered of one item, listed or not.
type record struct {
	// As last seen, for a deleted event.
	GUID  string `cbor:"1,keyasint,omitempty"`
	Title string `cbor:"2,keyasint,omitempty"`
	URL   string `cbor:"3,keyasint,omitempty"`

	Versions []fingerprint `cbor:"4,keyasint"`           // One per set of keys, oldest first.
	Left     int64         `cbor:"5,keyasint,omitempty"` // When it was last seen, unless it is listed.
	Events   int           `cbor:"6,keyasint,omitempty"`

	Modified int64    `cbor:"7,keyasint,omitempty"` // The newest modification date accepted.
	Content  content  `cbor:"8,keyasint,omitzero"`
	Former   []uint32 `cbor:"9,keyasint,omitempty"`  // Earlier content, which a cache may serve again.
	Pushed   uint32   `cbor:"10,keyasint,omitempty"` // Content as a push renders it.
	// Recounts is how many undated edits in a row changed only numbers.
	Recounts int `cbor:"11,keyasint,omitempty"`

	Expires       int64 `cbor:"12,keyasint,omitempty"`
	FormerExpires int64 `cbor:"13,keyasint,omitempty"`

	Deleted   int64 `cbor:"14,keyasint,omitempty"` // When we learnt of the deletion; zero while it lives.
	DeletedOn int64 `cbor:"15,keyasint,omitempty"` // The last deletion's own date.
	Stillborn bool  `cbor:"16,keyasint,omitempty"` // Never yet seen alive.

	// Due is when a pending revival or edit takes effect, if the item stays as it
	// is. Held is what to send then, since that check may bring no body.
	Due  int64      `cbor:"17,keyasint,omitempty"`
	Held *feed.Item `cbor:"18,keyasint,omitempty"`

	serial    serial
	stored    []byte // As loaded, to tell whether it changed.
	scheduled int64  // The expiry under which it is indexed.
}

// content describes an item's current words.
type content struct {
	Exact   uint32 `cbor:"1,keyasint,omitempty"`
	Title   uint32 `cbor:"2,keyasint,omitempty"`
	Length  int    `cbor:"3,keyasint,omitempty"`
	ByPush  bool   `cbor:"4,keyasint,omitempty"`
	Quiet   uint32 `cbor:"5,keyasint,omitempty"` // Without counters and tokens. Only under ContentUpdates.
	Wording uint32 `cbor:"6,keyasint,omitempty"` // Without any numbers. Likewise.
	// Particulars covers the rest that a reader sees: links, pictures, summary and labels.
	Particulars uint32 `cbor:"7,keyasint,omitempty"`
}

func (r *record) latest() *fingerprint { return &r.Versions[len(r.Versions)-1] }

func (r *record) rowState() rowState {
	var state rowState
	if r.Deleted != 0 {
		state |= rowDeleted
	}
	if r.Due != 0 {
		state |= rowWatched
	}
	return state
}

// liveExpiry is when the item is to be deleted, or zero.
func (r *record) liveExpiry() int64 {
	if r.Deleted != 0 {
		return 0
	}
	return r.Expires
}

func (r *record) stopWaiting() { r.Due, r.Held = 0, nil }
