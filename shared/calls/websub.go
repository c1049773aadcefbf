package calls

import (
	"strconv"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
)

// The calls between the poller and the websub service, which is sharded by feed.
var (
	// Advertise tells the websub service what a poll found. The poller repeats it until it is answered.
	Advertise = bus.Call[Advert, PushStatus]{Service: "websub", Name: "advertise"}
	// PushChanged tells the poller of a new PushStatus. The websub service repeats it until it is answered.
	PushChanged = bus.Call[PushStatus, struct{}]{Service: "poller", Name: "push-changed"}
	// Ping tells the poller that a feed's hub announced a change without usable content.
	Ping = bus.Call[string, struct{}]{Service: "poller", Name: "ping"}
	// Resubscribe has a feed subscribed again now.
	Resubscribe = bus.Call[string, PushStatus]{Service: "websub", Name: "resubscribe"}
)

// PushOutcomeSubject is a pushed document's Reply: the poller shard of its feed learns from it.
func PushOutcomeSubject(pollerShard int) string { return "pushed." + strconv.Itoa(pollerShard) }

// Advert is all that a successful poll said about WebSub. It is sent when that
// changes, also to none, whether or not public_url is set.
type Advert struct {
	Feed     string
	Revision uint64

	URL   string   // Where the document came from, for relative links.
	Links []string // The response's Link headers.
	Hubs  []string // From the document.
	Self  string

	// Missed reports that a poll found new items which an active hub had not pushed.
	Missed bool
}

// PushState is where a feed's subscription stands.
type PushState string

// The states of a subscription.
const (
	PushOff     PushState = "off"
	PushPending PushState = "pending"
	PushActive  PushState = "active"
	PushDenied  PushState = "denied"
)

// PushStatus describes a feed's subscription.
type PushStatus struct {
	Feed   string
	State  PushState
	Reason string    `cbor:",omitempty"` // In plain words, if it is not active.
	Until  time.Time `cbor:",omitzero"`  // The end of an active lease.
}
