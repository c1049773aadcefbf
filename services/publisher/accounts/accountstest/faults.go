package accountstest

import (
	"sync"
	"time"
)

// Fault is what goes wrong with one request to create, edit or delete a post.
type Fault int

// The faults.
const (
	NoFault         Fault = iota
	DropAnswer            // Accepts the request, then closes the connection.
	DropRequest           // Closes the connection without accepting it.
	RateLimit             // Answers 429 in the network's own way, for LimitTime.
	ServerError           // Answers 500 without accepting it.
	AcceptThenError       // Accepts it, then answers 500.
)

// LimitTime is how long a RateLimit asks the client to wait.
const LimitTime = time.Second

// Quirk is a lasting way in which a server differs from the best of its kind.
type Quirk int

// The quirks.
const (
	BadCredentials Quirk = 1 << iota // Refuses every token and password, quoting it.
	IgnoresKeys                      // Has no idempotency keys, transaction ids, metadata or sequence ids.
	Unreadable                       // Does not let the account list its posts.
	RefusesImages
	SlowImages // Mastodon processes uploads after it has answered.
	LastCall   // Says in its headers that the rate limit is used up, for LimitTime.
	Migrated   // The Telegram group has become a supergroup.
)

type trouble struct {
	quirks Quirk
	queued []Fault
	holds  []*Hold
}

// Inject makes the next requests to create, edit or delete fail, one fault each.
func (s *Server) Inject(faults ...Fault) {
	s.change(func() { s.trouble.queued = append(s.trouble.queued, faults...) })
}

// SetQuirks replaces the server's quirks; zero removes them.
func (s *Server) SetQuirks(quirks Quirk) { s.change(func() { s.trouble.quirks = quirks }) }

// Hold is a request that is kept waiting.
type Hold struct {
	Arrived <-chan struct{} // Closed once the request is waiting.
	Release func()

	accepted bool
	arrived  chan struct{}
	released chan struct{}
}

// HoldRequest keeps the next create, edit or delete waiting. The server accepts
// it on release, even if its sender has gone.
func (s *Server) HoldRequest() *Hold { return s.hold(false) }

// HoldAnswer accepts the next create, edit or delete, and keeps its answer waiting.
func (s *Server) HoldAnswer() *Hold { return s.hold(true) }

func (s *Server) hold(accepted bool) *Hold {
	hold := &Hold{accepted: accepted, arrived: make(chan struct{}), released: make(chan struct{})}
	hold.Arrived, hold.Release = hold.arrived, sync.OnceFunc(func() { close(hold.released) })
	s.change(func() { s.trouble.holds = append(s.trouble.holds, hold) })
	return hold
}

func (s *Server) waitIf(hold *Hold, accepted bool) {
	if hold == nil || hold.accepted != accepted {
		return
	}
	close(hold.arrived)
	select {
	case <-hold.released:
	case <-s.closing:
	}
}

func (t *trouble) next() (fault Fault, hold *Hold) {
	switch {
	case len(t.holds) > 0:
		hold, t.holds = t.holds[0], t.holds[1:]
	case len(t.queued) > 0:
		fault, t.queued = t.queued[0], t.queued[1:]
	}
	return fault, hold
}

func (s *Server) has(quirk Quirk) bool { return s.trouble.quirks&quirk != 0 }

// change runs under the lock, and wakes Await.
func (s *Server) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}
