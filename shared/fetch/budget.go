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
	// A download that waits for room makes some once no other has finished for
	// stallPatience, and in any case after crowdPatience.
	stallPatience = 2 * time.Second
	crowdPatience = 20 * time.Second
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
	// One download may overdraw, or many half-read bodies would wait for each other.
	overdrawn  *share
	lastFinish time.Time
}

func newBudget(size func() int) *budget {
	return &budget{size: size, reading: map[*share]struct{}{}, freed: make(chan struct{})}
}

// share is one download's part of a budget.
type share struct {
	budget *budget
	abort  func()
	since  time.Time // When it first asked for room; zero for a small body.

	// The budget's mu guards these.
	held    int
	dropped bool
}

// grow returns once the download may hold size bytes.
func (s *share) grow(ctx context.Context, size int) error {
	if size <= freeBody {
		return nil
	}
	if s.since.IsZero() {
		s.since = time.Now()
	}
	recheck := time.NewTicker(stallPatience)
	defer recheck.Stop()
	for {
		freed, err := s.budget.grant(s, size)
		if freed == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-freed:
		case <-recheck.C:
		}
	}
}

// grant returns what to wait for, or nil if the matter is settled.
func (b *budget) grant(s *share, size int) (wait <-chan struct{}, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now, limit := time.Now(), b.size()
	waited := now.Sub(s.since)
	insists := waited >= crowdPatience || waited >= stallPatience && now.Sub(b.lastFinish) >= stallPatience
	for !s.dropped && b.overdrawn != s && b.used-s.held+size > limit {
		if b.overdrawn == nil {
			b.overdrawn = s
		} else if !insists || !b.dropWorst(now, limit) {
			return b.freed, nil
		}
	}
	if s.dropped {
		return nil, ErrCrowded
	}
	b.reading[s] = struct{}{}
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
	if b.overdrawn == s {
		b.overdrawn = nil
	}
	close(b.freed)
	b.freed = make(chan struct{})
}

// finish ends the download, which keeps its memory if it worked. It returns the true cause of a failure.
func (s *share) finish(err error) error {
	if s.since.IsZero() {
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
	} else {
		s.budget.lastFinish = time.Now()
	}
	return err
}

func (s *share) release() {
	if !s.since.IsZero() {
		s.budget.mu.Lock()
		defer s.budget.mu.Unlock()
		s.budget.free(s)
	}
}
