// Package feed turns the bytes of an RSS, Atom or JSON feed into items.
//
// A document is decoded to UTF-8 (charset.go) and cut into its envelope and
// items (outline.go). Abridge stops there, and hashes the pieces. Parse gives
// gofeed a mended skeleton of them (skeleton.go), and reads entries from what
// gofeed returns (rss.go, atom.go, json.go).
package feed

import "time"

// Source says where a document came from.
type Source struct {
	URL         string // Relative links resolve against it. May be empty.
	ContentType string // The HTTP header, for its charset. May be empty.

	// IsSecret is asked about the folder of URL. If that holds a token, links
	// that would spell it out are dropped. Nil means that it holds none.
	IsSecret func(address string) bool
}

// Item is an article as users see it in events, filters and templates.
type Item struct {
	ID         string      `json:"id,omitempty"` // Ours: the differ assigns it.
	GUID       string      `json:"guid,omitempty"`
	URL        string      `json:"url,omitempty"`
	Title      string      `json:"title,omitempty"`   // Plain text.
	Summary    string      `json:"summary,omitempty"` // Plain text.
	Content    string      `json:"content,omitempty"` // Sanitised HTML.
	Authors    []string    `json:"authors,omitempty"`
	Categories []string    `json:"categories,omitempty"`
	Image      string      `json:"image,omitempty"`
	Enclosures []Enclosure `json:"enclosures,omitempty"`
	Extensions Extensions  `json:"extensions,omitempty"`
	Published  time.Time   `json:"published,omitzero"`
	Modified   time.Time   `json:"modified,omitzero"`
	Expires    time.Time   `json:"expires,omitzero"`
}

// Enclosure is a file attached to an item.
type Enclosure struct {
	URL    string `json:"url"`
	Type   string `json:"type,omitempty"`
	Length int64  `json:"length,omitempty"`
}

// Extensions holds an item's other elements by prefix, then by name. An element
// with only text is a string. Any other is a map[string]any of its attributes
// (after AttributeMark), its children (prefixed only where their prefix differs
// from its own) and its text (at TextKey). A repeated element is a []any.
// The strings are the publisher's own, and may hold unsanitised HTML.
type Extensions map[string]map[string]any

// The keys of an extension element that are not its children.
const (
	AttributeMark = "@"
	TextKey       = "#text"
)

// Feed is a parsed document.
type Feed struct {
	Format      string // rss, atom or json.
	Title       string // Plain text.
	Link        string
	Description string // Plain text.
	Language    string
	Author      string
	Image       string
	Self        string   // The feed's own address, as it states it.
	Hubs        []string // WebSub hubs.
	Hints       Hints
	Entries     []Entry // In document order.
	Tombstones  []Tombstone

	blanks []int // The positions of the empty items, which are not among Entries.
	notes  []note
}

// Hints are the publisher's wishes about how often to be fetched.
type Hints struct {
	TTL          time.Duration  `cbor:",omitempty"`
	UpdatePeriod time.Duration  `cbor:",omitempty"` // sy:updatePeriod divided by sy:updateFrequency.
	SkipHours    []int          `cbor:",omitempty"` // 0 to 23, UTC.
	SkipDays     []time.Weekday `cbor:",omitempty"`
	Finished     bool           `cbor:",omitempty"` // JSON Feed's expired, or itunes:complete.
}

// Tombstone says that the entry whose guid is Ref was deleted.
type Tombstone struct {
	Ref  string
	When time.Time // Zero if missing or unreadable.
}
