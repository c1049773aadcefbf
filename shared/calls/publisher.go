package calls

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/journal"
)

// The publisher's calls. An account and its posts belong to the shard of its id.
var (
	CatchUp          = bus.Call[CatchUpRequest, struct{}]{Service: "publisher", Name: "catch-up"}
	WaitingByFeed    = bus.Call[[]string, map[string]int]{Service: "publisher", Name: "waiting"}
	AccountStatuses  = bus.Call[struct{}, map[string]AccountStatus]{Service: "publisher", Name: "accounts"}
	TestAccount      = bus.Call[AccountRequest, string]{Service: "publisher", Name: "test"}
	ResumeAccount    = bus.Call[AccountRequest, struct{}]{Service: "publisher", Name: "resume"}
	Posts            = bus.Call[PostQuery, []Post]{Service: "publisher", Name: "posts"}
	RetryPost        = bus.Call[string, Post]{Service: "publisher", Name: "retry"}
	DiscardPost      = bus.Call[string, Post]{Service: "publisher", Name: "discard"}
	Preview          = bus.Call[PreviewRequest, PreviewResult]{Service: "publisher", Name: "preview"}
	PublisherJournal = bus.Call[journal.Query, []journal.Entry]{Service: "publisher", Name: "journal"}
)

// CatchUpRequest waits until the publisher has taken in the differ's log up to LogEnd.
type CatchUpRequest struct {
	LogEnd uint64
	// SendUntil, if set, also waits until nothing is being sent or can be sent before then.
	SendUntil time.Time
}

// AccountRequest names an account, as of a revision of the catalog.
type AccountRequest struct {
	ID       string
	Revision uint64
}

// AccountStatus is how an account's posts are going.
type AccountStatus struct {
	Waiting    int       `json:"waiting"`
	Failed     int       `json:"failed"`
	Unsure     int       `json:"unsure"`
	Paused     string    `json:"paused,omitempty"` // Why the account takes no posts.
	LastPost   time.Time `json:"last_post,omitzero"`
	LastFailed time.Time `json:"last_failed,omitzero"` // When a post last ended as failed or unsure.
	NotBefore  time.Time `json:"not_before,omitzero"`  // The end of a rate limit.
}

// PostState is where a post stands.
type PostState string

// The states of a post.
const (
	Waiting   PostState = "waiting"
	Posted    PostState = "posted"
	Failed    PostState = "failed"
	Unsure    PostState = "unsure"
	Skipped   PostState = "skipped"
	Cancelled PostState = "cancelled"
	Trashed   PostState = "trashed"
)

// PostStates lists every state.
var PostStates = []PostState{Waiting, Posted, Failed, Unsure, Skipped, Cancelled, Trashed}

// Post is one item on its way to one account.
type Post struct {
	ID         string    `json:"id"` // The account, a dot and a number in base 36.
	State      PostState `json:"state"`
	Reason     string    `json:"reason,omitempty"`
	Action     string    `json:"action"` // What is or was last to be done: post, edit or delete.
	Account    string    `json:"account"`
	Automation string    `json:"automation"`
	Feed       string    `json:"feed"`
	Item       string    `json:"item"`
	Title      string    `json:"title,omitempty"`
	Event      string    `json:"event"`
	Link       string    `json:"link,omitempty"`
	Attempts   int       `json:"attempts"`
	Created    time.Time `json:"created"`
	Updated    time.Time `json:"updated"`
	NextTry    time.Time `json:"next_try,omitzero"`
}

// PostNumber returns the number in a post's id, which grows with time, or zero.
func PostNumber(id string) uint64 {
	number, _ := strconv.ParseUint(id[strings.LastIndexByte(id, '.')+1:], 36, 64)
	return number
}

// NewestFirst orders posts for a list.
func NewestFirst(a, b Post) int { return cmp.Compare(PostNumber(b.ID), PostNumber(a.ID)) }

// PostQuery selects posts, newest first. An empty field matches all.
type PostQuery struct {
	State                           PostState
	Account, Automation, Feed, Item string

	After string // A post's id.
	Limit int
}

// PreviewRequest asks what a template would send to one account.
type PreviewRequest struct {
	Template string // Empty selects the network's.
	Account  AccountRequest
	Event    event.Event
}

// PreviewResult is a post that was not sent.
type PreviewResult struct {
	Account string `json:"account"`
	Text    string `json:"text,omitempty"`
	Length  int    `json:"length"`
	Limit   int    `json:"limit,omitempty"`
	Image   string `json:"image,omitempty"`
	Body    string `json:"body,omitempty"` // The request's body, for a webhook.
	Error   string `json:"error,omitempty"`
}
