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
	FailingFeeds  = bus.Call[FeedPage, []string]{Service: "poller", Name: "failing"}
	CheckOverview = bus.Call[struct{}, Checks]{Service: "poller", Name: "overview"}
	PollerJournal = bus.Call[journal.Query, []journal.Entry]{Service: "poller", Name: "journal"}
)

// SyncRequest asks for checks of some feeds, one project, or else all feeds.
type SyncRequest struct {
	Feeds    []string
	Project  string
	DueOnly  bool   // Only those that are due, and in manual mode none.
	Full     bool   // Of a site, every page rather than those that are due.
	Wait     bool   // Answer once the checks are done and diffed.
	Revision uint64 // Of the catalog, as the caller saw it.
}

// SyncResult counts a sync's checks. Only Feeds is known without waiting.
type SyncResult struct {
	Feeds    int `json:"feeds"`
	Failed   int `json:"failed"`
	Deferred int `json:"deferred"` // Put off by a Retry-After, or by a host that is being rested.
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
	Health      Health    `json:"health"`
	LastCheck   time.Time `json:"last_check,omitzero"`
	LastSuccess time.Time `json:"last_success,omitzero"`
	NextCheck   time.Time `json:"next_check,omitzero"`
	Why         string    `json:"why"` // The next check is then, or there is none.
	Error       string    `json:"error"`
	Failures    int       `json:"failures,omitempty"` // In a row.
	MovedTo     string    `json:"moved_to,omitempty"` // An adopted redirect.
	Push        PushState `json:"push"`
	PushReason  string    `json:"push_reason,omitempty"`

	Site *SiteStatus `json:"site,omitempty"`

	Recent []CheckResult `json:"recent,omitempty"` // Oldest first.
	// Rhythm is the items expected in each of the week's 168 hours, from Monday
	// 00:00 UTC. It is given when one feed alone is asked about, and is known.
	Rhythm []float32 `json:"rhythm,omitempty"`
}

// SiteStatus is how the walking of a site is going. FeedStatus.Items counts its pages.
type SiteStatus struct {
	Walked  bool `json:"walked"`   // The first walk is complete.
	Walking bool `json:"walking"`  // A walk or refresh has begun and not ended.
	Unread  int  `json:"unread"`   // Addresses that were found and are yet to be fetched.
	Failing int  `json:"failing"`  // Pages whose last fetch failed.
	LeftOut int  `json:"left_out"` // Addresses that max_pages leaves no room for.
}

// Health is a feed's state in a word or two.
type Health string

// The states of a feed.
const (
	HealthPending  Health = "pending"
	HealthOK       Health = "ok"
	HealthFailing  Health = "failing"
	HealthRejected Health = "rejected credentials"
	HealthGone     Health = "gone"
	HealthPaused   Health = "paused"
)

// Failing reports whether the feed needs attention.
func (h Health) Failing() bool { return h == HealthFailing || h == HealthRejected || h == HealthGone }

// CheckResult is what one check came to.
type CheckResult string

// The results of a check.
const (
	CheckUnchanged CheckResult = "unchanged"
	CheckChanged   CheckResult = "changed"
	CheckFailed    CheckResult = "failed"
)

// FeedPage asks for up to Limit feed ids that sort after After, in order.
type FeedPage struct {
	After string
	Limit int
}

// The sizes of what Checks holds.
const (
	CheckPeriod  = 5 * time.Minute
	CheckPeriods = int(time.Hour / CheckPeriod)
	ChecksListed = 10
)

// Checks is how checking is going overall.
type Checks struct {
	Health  map[Health]int `json:"health"` // How many feeds are in each state.
	Overdue int            `json:"overdue"`

	// The counts for each CheckPeriod, in order of time.
	PastHour       [CheckPeriods]int `json:"past_hour"`
	PastHourFailed [CheckPeriods]int `json:"past_hour_failed"`
	NextHour       [CheckPeriods]int `json:"next_hour"` // Of each feed's or page's next check only.

	Recent    []DoneCheck    `json:"recent"`
	DueNext   []PlannedCheck `json:"due_next"`
	SlowHosts []SlowHost     `json:"slow_hosts"`

	LowMemory bool `json:"low_memory"` // Fetching is paused until there is more.
	// RunGap is the time between the last two runs, where checks wait for one.
	RunGap time.Duration `json:"-" cbor:"run_gap"`
}

// DoneCheck is a check that has ended.
type DoneCheck struct {
	Feed   string      `json:"feed"`
	Page   string      `json:"page,omitempty"` // Its path within a site.
	Time   time.Time   `json:"time"`
	Result CheckResult `json:"result"`
}

// PlannedCheck is a check to come.
type PlannedCheck struct {
	Feed string    `json:"feed"`
	Page string    `json:"page,omitempty"` // Its path within a site.
	Time time.Time `json:"time"`
	Why  string    `json:"why"`
}

// SlowHost is a host that cannot keep up with the checks that are due.
type SlowHost struct {
	Host    string    `json:"host"`
	Waiting int       `json:"waiting"`
	Since   time.Time `json:"since"`
	Why     string    `json:"why"`
}
