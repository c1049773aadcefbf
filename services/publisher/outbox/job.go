package outbox

import (
	"errors"
	"strconv"
	"time"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
)

// Job is one attempt at one post. It must be answered with Finish.
type Job struct {
	Action   Action
	Account  *catalog.Account
	Feed     string
	Template string // Empty selects the network's.
	Key      string
	Created  time.Time

	// Stream posts may be repeated, so they need no Begin.
	Stream bool
	// Resume, if set, is an earlier attempt whose outcome is to be found out.
	Resume *network.Send

	Receipt network.Receipt // For an edit or deletion.

	number    uint64
	route     route
	version   int
	shown     uint64
	event     *incoming
	eventJSON []byte // If event is nil.
}

// Event returns what is to be posted. It may decode, so call it outside a step.
func (j Job) Event() (event.Event, error) {
	if j.event != nil {
		return j.event.Event, nil
	}
	e, err := decodeEvent(j.eventJSON)
	return e.Event, err
}

// Changes reports whether a message differs from what the network shows.
func (j Job) Changes(m network.Message) bool { return fingerprint(m) != j.shown }

// Result is how a job ended.
type Result struct {
	Receipt network.Receipt
	Message network.Message
	Err     error // One of the network's errors, or of those below.
}

// Ends of a job that never reached the network.
var (
	ErrAbandoned   = errors.New("the attempt was not made")
	ErrUnchanged   = errors.New("the update changes nothing in the post")
	ErrUnsupported = errors.New("the network cannot do that")
)

func (s Step) start(l *lane, p *post, account *catalog.Account) Job {
	l.sending = p.number
	l.account.sending++
	s.sending++
	job := Job{
		Action: p.Action, Account: account, Feed: p.Feed, Key: p.Key, Created: p.Created, Stream: s.Stream(account.Type),
		number: p.number, route: p.route, version: p.Version, shown: p.Shown,
	}
	if job.event = s.decoded[p.number]; job.event == nil {
		job.eventJSON, _ = s.tx.Get(eventPrefix + numberKey(p.number))
	}
	if automation := s.Catalog.Automation(p.Automation); automation != nil {
		job.Template = automation.Template
	}
	if p.Receipt != nil {
		job.Receipt, job.Key = *p.Receipt, p.Key+"_"+strconv.Itoa(p.Version)
	}
	if earlier := p.Unsettled; earlier != nil {
		job.Resume, job.version = &network.Send{Key: p.Key, Started: earlier.Started, Message: earlier.Message}, earlier.Version
		job.Resume.Message.Body = earlier.Body
	}
	return job
}

// Begin records that a creation is about to be sent. It returns false if the
// post has changed since the job began; the job must then be abandoned.
func (s Step) Begin(job Job, send network.Send) bool {
	p := s.load(job.number)
	if p == nil || p.State != calls.Waiting || p.Deleted || p.Version != job.version {
		return false
	}
	p.Unsettled = &attempt{Message: send.Message, Body: send.Message.Body, Started: send.Started, Version: job.version}
	p.Network = job.Account.Type
	s.save(p)
	// Spacing counts from here too, in case we crash before the answer.
	if job.Account.Spacing > 0 {
		a := s.accountOf(p.Account)
		a.LastPost = s.now
		s.saveStanding(a)
	}
	return true
}

// Finish records how a job ended.
func (s Step) Finish(job Job, result Result) {
	l := s.laneOf(job.route)
	l.sending = 0
	l.account.sending--
	s.sending--
	s.touch(l)
	p := s.load(job.number)
	if p == nil || p.State != calls.Waiting {
		return
	}
	switch err := result.Err; {
	case err == nil:
		s.succeed(p, job, result)
	case errors.Is(err, ErrUnchanged):
		s.note(p, "unchanged", err.Error())
		s.conclude(p, job)
	case errors.Is(err, ErrUnsupported) && job.Action == Delete:
		s.settle(p, calls.Trashed, "the item was deleted, but this network cannot remove a post")
	case errors.Is(err, ErrUnsupported):
		s.note(p, "skipped", "the item was updated, but this network cannot edit a post")
		s.conclude(p, job)
	default:
		s.fail(p, job, err)
		if p.Deleted && job.Action != Delete {
			s.withdraw(p)
		}
	}
}

func (s Step) succeed(p *post, job Job, result Result) {
	if job.Action == Delete {
		p.State, p.Reason, p.NextTry = calls.Trashed, "the item was deleted, and the post removed from the network", time.Time{}
		s.save(p)
		s.note(p, "removed", p.Reason)
		return
	}
	p.Receipt, p.Shown, p.Unsettled = &result.Receipt, fingerprint(result.Message), nil
	if job.Action == Edit {
		s.note(p, "edited", result.Receipt.Note)
	} else {
		s.note(p, string(calls.Posted), result.Receipt.Note)
		a := s.accountOf(p.Account)
		a.LastPost = s.now
		s.saveStanding(a)
	}
	s.conclude(p, job)
}

// conclude catches up with what happened to the item while its post was being sent.
func (s Step) conclude(p *post, job Job) {
	switch {
	case p.Stream:
		s.remove(p)
	case p.Deleted:
		s.withdraw(p)
	case p.Version != job.version && s.editsUpdated(p):
		s.queue(p, Edit)
	default:
		p.State, p.Reason, p.NextTry = calls.Posted, "", time.Time{}
		s.save(p)
		s.tx.Delete(eventPrefix + numberKey(p.number)) // An update brings its own.
	}
}
