package differ

import "sync"

// turns lets the work on each feed run one piece at a time, in order of arrival.
type turns struct {
	mu   sync.Mutex
	last map[string]*turn
}

type turn struct {
	turns    *turns
	feed     string
	previous *turn
	done     chan struct{}
	err      error
}

func (t *turns) take(feed string) *turn {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last == nil {
		t.last = map[string]*turn{}
	}
	next := &turn{turns: t, feed: feed, previous: t.last[feed], done: make(chan struct{})}
	t.last[feed] = next
	return next
}

// run does the work when its turn comes. After a failure it does not, since that would overtake.
func (t *turn) run(work func() error) error {
	if t.previous != nil {
		<-t.previous.done
		t.err, t.previous = t.previous.err, nil
	}
	if t.err == nil {
		t.err = work()
	}
	t.turns.mu.Lock()
	defer t.turns.mu.Unlock()
	if t.err == nil && t.turns.last[t.feed] == t {
		delete(t.turns.last, t.feed)
	}
	close(t.done)
	return t.err
}
