package fetch

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"time"
)

const (
	// freeBody is as much as any download may hold without asking.
	freeBody = 128 << 10
	// mostBudget is for all larger bodies together. Under a memory limit they get an eighth of that.
	mostBudget = 256 << 20
	// crowdPatience is how long a download waits for room before it makes some.
	crowdPatience = 2 * time.Second
)

// ErrCrowded ends a download whose memory was needed for others.
var ErrCrowded = errors.New("the download was dropped, since too many large or slow ones were under way")

var downloads = newBudget(func() int { return int(min(debug.SetMemoryLimit(-1)/8, mostBudget)) })

// budget bounds the memory of large bodies. When it stays full, the download that
// has held the most for the longest is dropped, so that huge, endless and
// trickling bodies cannot keep the others waiting.
type budget struct {
	size func() int

	mu      sync.Mutex
	used    int
	reading map[*share]struct{}
	freed   chan struct{} // Closed when used falls.
}

func newBudget(size func() int) *budget {
	return &budget{size: size, reading: map[*share]struct{}{}, freed: make(chan struct{})}
}

// share is one download's part of a budget.
type share struct {
	budget *budget
	abort  func()
	asked  bool // Only the download itself uses this. The budget's mu guards the rest.

	held    int
	since   time.Time
	dropped bool
}

// grow returns once the download may hold size bytes.
func (s *share) grow(ctx context.Context, size int) error {
	if size <= freeBody {
		return nil
	}
	s.asked = true
	patience := time.NewTicker(crowdPatience)
	defer patience.Stop()
	for insist := false; ; {
		freed, err := s.budget.grant(s, size, insist)
		if freed == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-freed:
			insist = false
		case <-patience.C:
			insist = true
		}
	}
}

// grant returns what to wait for, or nil if the matter is settled.
func (b *budget) grant(s *share, size int, insist bool) (wait <-chan struct{}, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now, limit := time.Now(), b.size()
	// One download may overdraw, so that a body larger than the budget can be read at all.
	for !s.dropped && b.used-s.held >= limit {
		if !insist || !b.dropWorst(now, limit) {
			return b.freed, nil
		}
	}
	if s.dropped {
		return nil, ErrCrowded
	}
	if s.held == 0 {
		s.since, b.reading[s] = now, struct{}{}
	}
	b.used, s.held = b.used+size-s.held, size
	return nil, nil
}

// dropWorst drops nothing while finished bodies hold most of the budget: those are about to be released.
func (b *budget) dropWorst(now time.Time, limit int) bool {
	burden := func(s *share) float64 { return float64(s.held) * now.Sub(s.since).Seconds() }
	var worst *share
	unfinished := 0
	for s := range b.reading {
		if unfinished += s.held; worst == nil || burden(s) > burden(worst) {
			worst = s
		}
	}
	if worst == nil || unfinished < limit/2 {
		return false
	}
	worst.dropped = true
	worst.abort()
	b.free(worst)
	return true
}

func (b *budget) free(s *share) {
	b.used, s.held = b.used-s.held, 0
	delete(b.reading, s)
	close(b.freed)
	b.freed = make(chan struct{})
}

// finish ends the download, which keeps its memory if it worked. It returns the true cause of a failure.
func (s *share) finish(err error) error {
	if !s.asked {
		return err
	}
	s.budget.mu.Lock()
	defer s.budget.mu.Unlock()
	delete(s.budget.reading, s)
	if s.dropped {
		return ErrCrowded
	}
	if err != nil {
		s.budget.free(s)
	}
	return err
}

func (s *share) release() {
	if s.asked {
		s.budget.mu.Lock()
		defer s.budget.mu.Unlock()
		s.budget.free(s)
	}
}
