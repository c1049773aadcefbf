package outbox

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/journal"
)

const (
	postPrefix    = "post/"
	eventPrefix   = "event/" // A post's event is apart, so that attempts do not write it again.
	statePrefix   = "state/"
	lastNumberKey = "last-number"
)

// Action is what is to be done on the network.
type Action string

// The actions.
const (
	Create Action = "post"
	Edit   Action = "edit"
	Delete Action = "delete"
)

// placement is as much of a post as the queues need.
type placement struct {
	route
	Held bool `cbor:"4,keyasint,omitempty"` // It waits in a hold, not in its lane.
}

// post is one item on its way to one account. On a social account it lives on
// after it is sent, and the item's edits and deletion act on it.
type post struct {
	number uint64
	stored struct {
		state calls.PostState
		placement
	}

	placement
	State   calls.PostState `cbor:"5,keyasint"`
	Action  Action          `cbor:"6,keyasint"`
	Reason  string          `cbor:"7,keyasint,omitempty"`
	Key     string          `cbor:"8,keyasint"`
	Item    string          `cbor:"9,keyasint"`
	Title   string          `cbor:"10,keyasint,omitempty"`
	Kind    event.Kind      `cbor:"11,keyasint"`
	Created time.Time       `cbor:"12,keyasint"`
	Updated time.Time       `cbor:"13,keyasint"`
	Stream  bool            `cbor:"14,keyasint,omitempty"`

	Version int  `cbor:"15,keyasint,omitempty"` // Counts the item's updates.
	Deleted bool `cbor:"16,keyasint,omitempty"` // The item was deleted.
	Forced  bool `cbor:"17,keyasint,omitempty"` // The operator asked for this action, whatever its automation says.

	Attempts int       `cbor:"18,keyasint,omitempty"`
	FirstTry time.Time `cbor:"19,keyasint,omitzero"`
	LastTry  time.Time `cbor:"20,keyasint,omitzero"`
	NextTry  time.Time `cbor:"21,keyasint,omitzero"`

	// Unsettled is a creation that may have reached the network.
	Unsettled *attempt `cbor:"22,keyasint,omitempty"`

	Receipt *network.Receipt `cbor:"23,keyasint,omitempty"`
	Shown   uint64           `cbor:"24,keyasint,omitempty"` // The fingerprint of what the network shows, if known.

	// Earlier is the item's post before this one on the route. Triggers and pages make several.
	Earlier uint64 `cbor:"25,keyasint,omitempty"`

	// Network is the type of account that Unsettled and Receipt mean something to, if known.
	Network string `cbor:"26,keyasint,omitempty"`
}

type attempt struct {
	Message network.Message
	Body    []byte // The message's own field is not encoded.
	Started time.Time
	Version int
}

// fingerprint tells whether two messages would look the same.
func fingerprint(m network.Message) uint64 {
	return xxh3.HashSeed(m.Body, xxh3.HashString(m.Image))
}

func (p *post) id() string { return p.Account + "." + strconv.FormatUint(p.number, 36) }

// numberKey sorts the newest first.
func numberKey(number uint64) string { return fmt.Sprintf("%016x", math.MaxUint64-number) }

func numberFromKey(key string) uint64 {
	backwards, _ := strconv.ParseUint(key[len(key)-16:], 16, 64)
	return math.MaxUint64 - backwards
}

func stateKey(state calls.PostState, number uint64) string {
	return statePrefix + string(state) + "/" + numberKey(number)
}

// newPost makes a post of an event, for the caller to save. Numbers follow the
// clock, so that the posts of different shards can be listed in one order, and
// end in the shard, so that a restore can merge them.
func (s Step) newPost(to destination, e *incoming) *post {
	s.lastNumber = max(s.lastNumber/bus.MaxShards+1, uint64(s.now.UnixMicro()))*bus.MaxShards + uint64(s.Shard)
	s.tx.Save(lastNumberKey, s.lastNumber)
	p := &post{
		number: s.lastNumber, placement: placement{route: to.route},
		State: calls.Waiting, Action: Create, Kind: e.Kind(), Item: e.Data.Item.ID, Created: s.now, Stream: to.stream,
		// The same event gives the same key, also after a restore.
		Key: fmt.Sprintf("%s_%08x", e.ID, uint32(xxh3.HashString(to.key()))),
	}
	s.setEvent(p, e)
	return p
}

func (s Step) setEvent(p *post, e *incoming) {
	p.Title, s.decoded[p.number] = e.label(), e
	s.tx.Put(eventPrefix+numberKey(p.number), e.encoded())
}

// load returns a post, or nil.
func (s Step) load(number uint64) *post {
	p := &post{number: number}
	if !s.tx.Load(postPrefix+numberKey(number), p) {
		return nil
	}
	p.stored.state, p.stored.placement = p.State, p.placement
	return p
}

// save stores a post, and keeps the index, the queues and the counts in step with it.
func (s Step) save(p *post) {
	p.Updated, p.Held = s.now, p.Held && p.State == calls.Waiting
	s.tx.Save(postPrefix+numberKey(p.number), p)
	if p.State != p.stored.state || p.placement != p.stored.placement {
		s.unindex(p)
		s.tx.Save(stateKey(p.State, p.number), p.placement)
		s.enter(p.number, p.State, p.placement)
		p.stored.state, p.stored.placement = p.State, p.placement
	} else if p.State == calls.Waiting && !p.Held {
		s.touch(s.laneOf(p.route))
	}
}

func (s Step) remove(p *post) {
	s.unindex(p)
	s.tx.Delete(postPrefix + numberKey(p.number))
	s.tx.Delete(eventPrefix + numberKey(p.number))
}

func (s Step) unindex(p *post) {
	if p.stored.state != "" {
		s.tx.Delete(stateKey(p.stored.state, p.number))
		s.leave(p.number, p.stored.state, p.stored.placement)
	}
}

// scanState visits the posts in a state, newest first, from below a number if that is not zero.
func (s Step) scanState(state calls.PostState, below uint64, visit func(uint64, placement) bool) {
	prefix, from := statePrefix+string(state)+"/", ""
	if below > 0 {
		from = stateKey(state, below-1)
	}
	s.tx.Scan(prefix, from, func(key string, value []byte) bool {
		var place placement
		return s.tx.Decode(value, &place) && visit(numberFromKey(key), place)
	})
}

// settle ends a post's wait in a state, and says so in the journal.
func (s Step) settle(p *post, state calls.PostState, reason string) {
	p.State, p.Reason, p.NextTry = state, reason, time.Time{}
	s.save(p)
	s.note(p, string(state), reason)
}

// queue makes a post wait for an action, with no attempts counted.
func (s Step) queue(p *post, action Action) {
	p.State, p.Action, p.Reason, p.Forced = calls.Waiting, action, "", false
	p.Attempts, p.FirstTry, p.NextTry = 0, time.Time{}, time.Time{}
	s.save(p)
}

func (s Step) note(p *post, outcome, reason string) {
	entry := journal.Entry{
		Outcome: outcome, Reason: reason, Post: p.id(), Event: string(p.Kind),
		Account: p.Account, Automation: p.Automation, Feed: p.Feed, Item: p.Item, Title: p.Title,
	}
	if p.Receipt != nil {
		entry.Link = p.Receipt.URL
	}
	journal.Add(s.tx, entry)
}
