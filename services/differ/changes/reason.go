package changes

// Reason says why an item did or did not give an event.
type Reason string

// Reasons for an event.
const (
	NeverSeen          Reason = "never seen before"
	DatedEdit          Reason = "newer modification date and changed content"
	UndatedEdit        Reason = "changed content"
	Tombstoned         Reason = "the feed has a tombstone for it"
	Withdrawn          Reason = "the entry says that it is deleted"
	Expired            Reason = "its expiry date has passed"
	DatedAfterDeletion Reason = "dated after its deletion"
	OutlastedDeletion  Reason = "still listed an hour after its deletion"
)

// Reasons for none.
const (
	FirstCheck     Reason = "the first check only remembers"
	SameContent    Reason = "content unchanged"
	ListedTwice    Reason = "listed twice"
	NoNewerDate    Reason = "changed without a newer modification date"
	OlderVersion   Reason = "an older version"
	OtherRendering Reason = "the same content, rendered differently"
	OnlyNoise      Reason = "only counters or tokens changed"
	EditUnsettled  Reason = "numbers changed again: waiting for them to settle"
	DeadOnArrival  Reason = "already deleted or expired when first seen"
	StillDeleted   Reason = "still deleted"
	MaybeStale     Reason = "deleted less than an hour ago: this may be a stale copy"
)

// Match names the rule that recognised an entry as a known item.
type Match string

// The identity rules. docs/changes.md gives their conditions.
const (
	Identical     Match = "identical"
	ByContent     Match = "same title, text and date"
	ByGUID        Match = "same guid"
	ByLink        Match = "same link"
	ByTextAndDate Match = "same text and date"
	ByTitleDate   Match = "same title and date"
	ByEnclosure   Match = "same enclosure"
	BySlug        Match = "same article number or slug"
	Redated       Match = "same title and text"
	MovedTogether Match = "moved with the rest of the feed"
	Rewritten     Match = "rewritten under its guid"
	InPlace       Match = "edited in its place"
	Twin          Match = "copy of another entry"
)
