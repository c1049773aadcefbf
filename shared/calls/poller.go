// Package calls lists the questions that services answer over NATS.
package calls

import (
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/journal"
)

// The poller's calls. A feed belongs to the shard of its URL's host.
var (
	Sync          = bus.Call[SyncRequest, SyncResult]{Service: "poller", Name: "sync"}
	FeedStatuses  = bus.Call[[]string, map[string]FeedStatus]{Service: "poller", Name: "feeds"}
	PollerJournal = bus.Call[journal.Query, []journal.Entry]{Service: "poller", Name: "journal"}
)

// SyncRequest asks for checks of some feeds, one project, or else all feeds.
type SyncRequest struct {
	Feeds    []string
	Project  string
	DueOnly  bool   // Only those that are due, and in manual mode none.
	Wait     bool   // Answer once the checks are done and diffed.
	Revision uint64 // Of the catalog, as the caller saw it.
}

// SyncResult counts a sync's checks. Only Feeds is known without waiting.
type SyncResult struct {
	Feeds    int `json:"feeds"`
	Failed   int `json:"failed"`
	Deferred int `json:"deferred"` // Put off by a Retry-After.
	New      int `json:"new"`
	Updated  int `json:"updated"`
	Deleted  int `json:"deleted"`
}

// Add counts other's checks too.
func (r *SyncResult) Add(other SyncResult) {
	r.Feeds += other.Feeds
	r.Failed += other.Failed
	r.Deferred += other.Deferred
	r.New += other.New
	r.Updated += other.Updated
	r.Deleted += other.Deleted
}

// FeedStatus is how a feed's checks are going.
type FeedStatus struct {
	Title       string    `json:"title,omitempty"`
	Items       int       `json:"items"`
	LastCheck   time.Time `json:"last_check,omitzero"`
	LastSuccess time.Time `json:"last_success,omitzero"`
	NextCheck   time.Time `json:"next_check,omitzero"`
	Error       string    `json:"error"`
	Push        PushState `json:"push"`
	PushReason  string    `json:"push_reason,omitempty"`
}
