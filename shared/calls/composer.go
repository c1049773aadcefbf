package calls

import (
	"time"

	"github.com/feedwire/feedwire/shared/bus"
)

// ComposerShard is the composer's only shard: all outputs share one index.
const ComposerShard = 0

// The composer's calls.
var (
	// ComposerCatchUp waits until the composer has taken in the differ's log up to a sequence.
	ComposerCatchUp = bus.Call[uint64, struct{}]{Service: "composer", Name: "catch-up"}
	StatusOfOutput  = bus.Call[OutputRequest, OutputStatus]{Service: "composer", Name: "status"}
	OutputItems     = bus.Call[OutputItemQuery, []OutputItem]{Service: "composer", Name: "items"}
	// ItemAliases returns the texts by which an output's include, exclude and overrides name one item.
	ItemAliases = bus.Call[AliasRequest, []string]{Service: "composer", Name: "aliases"}
)

// OutputRequest names an output, as of a revision of the catalog.
type OutputRequest struct {
	ID       string
	Revision uint64
}

// AliasRequest names an item of an output's source by its guid, URL or id.
type AliasRequest struct {
	OutputRequest
	Feed, Item string
}

// OutputStatus describes an output as it would be served now.
type OutputStatus struct {
	URLs    map[string]string `json:"urls"` // By format, and without the key.
	GUID    string            `json:"guid"`
	Changed time.Time         `json:"changed"`
	Items   int               `json:"items"`
	Orphans int               `json:"orphans"`
	// Unread names the first of the sources whose items have yet to be fetched.
	Unread     []string   `json:"unread,omitempty"`
	Validation Validation `json:"validation"`
}

// Validation lists what is wrong with an output. Warnings leave it valid.
type Validation struct {
	Valid    bool      `json:"valid"`
	Faults   []Finding `json:"faults"`
	Warnings []Finding `json:"warnings"`
	More     int       `json:"more,omitempty"` // Findings past those listed.
}

// Finding is one problem, of the output or of one of its items.
type Finding struct {
	Field   string `json:"field"`
	Problem string `json:"problem"`
	Feed    string `json:"feed,omitempty"`
	Item    string `json:"item,omitempty"`
	Title   string `json:"title,omitempty"`
}

// OutputItemQuery selects among the items of an output's sources, newest first.
type OutputItemQuery struct {
	OutputRequest
	Feed       string
	Search     string // Part of a title.
	ChosenOnly bool
	After      string // An item's id.
	Limit      int
}

// OutputItem is an item that an output has or could have, as the output would show it.
type OutputItem struct {
	Feed       string    `json:"feed"`
	ID         string    `json:"id"`
	Title      string    `json:"title"`
	URL        string    `json:"url,omitempty"`
	Published  time.Time `json:"published"`
	Chosen     bool      `json:"chosen"`
	Reason     string    `json:"reason"`
	Orphaned   bool      `json:"orphaned"`
	Overridden bool      `json:"overridden"`
}
