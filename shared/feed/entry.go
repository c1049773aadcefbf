package feed

import "time"

// Entry is an item as far as the differ needs it. The costly rest, such as
// sanitising, waits for Item, since most entries are never sent on.
type Entry struct {
	// Position is the entry's index among the document's item elements.
	// Discarded elements leave gaps.
	Position int

	GUID       string // Trimmed, and otherwise as written.
	URL        string // Absolute where a base is known.
	Title      string // Plain text.
	Enclosures []Enclosure

	// Only what the feed states: none of these stands in for another.
	Published, Modified, Expires time.Time

	// Withdrawn is set when the entry itself says that it is deleted.
	Withdrawn bool
}
