// Package outbox decides what is sent to which account, and when.
//
// It does no I/O and reads no clock: each Step gets a transaction and the time.
// Its memory changes along with the transaction, so an Outbox whose commit fails
// must be dropped and loaded again. It is not safe for concurrent use.
package outbox

import (
	"maps"
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/store"
)

// Catalog is what the outbox reads of the configuration.
type Catalog interface {
	Settings() *catalog.Settings
	Feed(id string) *catalog.Feed
	Account(id string) *catalog.Account
	Automation(id string) *catalog.Automation
	AutomationsOf(*catalog.Feed) []*catalog.Automation
}

// Config says which accounts an outbox serves, and how.
type Config struct {
	Catalog Catalog
	Shard   int
	// Mine reports whether an account belongs to this shard.
	Mine func(accountID string) bool
	// Stream reports whether a type of account gets every event as it is.
	Stream func(accountType string) bool
}

// Outbox is one shard's posts.
type Outbox struct {
	Config

	accounts map[string]*account
	active   map[*account]struct{} // Those that may have something to start.
	holds    map[string]map[route]*hold
	waiting  map[string]int // By feed.
	programs map[string]*programs
	sending  int

	// The times at which something that waits may go on.
	laneAlarms    agenda.Agenda[*lane]
	accountAlarms agenda.Agenda[*account]
	holdAlarms    agenda.Agenda[*hold]

	// firstDue is a key that no armed trigger's comes before, or empty if there are
	// none. Scans start there, since the deleted keys before it are slow to step over.
	firstDue string

	lastNumber uint64
}

// Step is the outbox at one moment, within one transaction.
type Step struct {
	*Outbox
	tx  *store.Tx
	now time.Time

	// decoded has the events that this step stored, so that a post which starts in it needs no second decoding.
	decoded map[uint64]*incoming
}

// At begins a step.
func (o *Outbox) At(tx *store.Tx, now time.Time) Step {
	return Step{o, tx, now.UTC(), map[uint64]*incoming{}}
}

// Load rebuilds the queues from the store.
func Load(config Config, tx *store.Tx, now time.Time) (*Outbox, error) {
	o := &Outbox{
		Config:   config,
		accounts: map[string]*account{},
		active:   map[*account]struct{}{},
		holds:    map[string]map[route]*hold{},
		waiting:  map[string]int{},
		programs: map[string]*programs{},
	}
	s := o.At(tx, now)
	tx.Load(lastNumberKey, &o.lastNumber)
	for _, state := range []calls.PostState{calls.Waiting, calls.Failed, calls.Unsure} {
		type indexed struct {
			number uint64
			placement
		}
		var posts []*indexed
		s.scanState(state, 0, func(number uint64, place placement) bool {
			posts = append(posts, &indexed{number, place})
			return true
		})
		// Oldest first, so that each joins the end of its queue.
		for _, p := range slices.Backward(posts) {
			s.enter(p.number, state, p.placement)
		}
	}
	s.takeDue(0) // Finds the first trigger.
	return o, tx.Err()
}

// Advance does what is due, and returns the sends to start once the step is committed.
func (s Step) Advance() []Job {
	for h, due := s.holdAlarms.Pop(s.now); due; h, due = s.holdAlarms.Pop(s.now) {
		s.release(h, s.now)
	}
	s.fireTriggers()
	for l, due := s.laneAlarms.Pop(s.now); due; l, due = s.laneAlarms.Pop(s.now) {
		s.touch(l)
	}
	for a, due := s.accountAlarms.Pop(s.now); due; a, due = s.accountAlarms.Pop(s.now) {
		s.active[a] = struct{}{}
	}
	var jobs []Job
	for a := range s.active {
		jobs = append(jobs, s.dispatch(a)...)
		delete(s.active, a)
	}
	return jobs
}

// NextWake returns when Advance next has something to do, or zero.
func (o *Outbox) NextWake() time.Time {
	return agenda.Earliest(o.laneAlarms.Next(), o.accountAlarms.Next(), o.holdAlarms.Next(), o.nextTrigger())
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// Sending returns how many jobs are under way.
func (o *Outbox) Sending() int { return o.sending }

// Reconsider looks at everything that waits again, after a change to the catalog.
func (s Step) Reconsider() {
	maps.DeleteFunc(s.programs, func(id string, _ *programs) bool { return s.Catalog.Automation(id) == nil })
	for _, a := range s.accounts {
		for _, l := range a.lanes {
			s.touch(l)
		}
	}
	for _, holds := range s.holds {
		for _, h := range holds {
			s.arrange(h)
		}
	}
}
