package websub

import (
	"errors"
	"sync"
)

const (
	memoryForAll = 64 << 20
	// memoryPerFeed keeps one hub from using up the others' room.
	memoryPerFeed = 2 * maxPush
	// requestWeight stands for a request's buffers, and so bounds the number of requests.
	requestWeight = 64 << 10
)

var errBusy = errors.New("too many pushes are under way")

// budget bounds the memory of the pushes under way. It counts the bytes that
// have arrived, so that announcing a large body reserves nothing.
type budget struct {
	mu     sync.Mutex
	total  int
	byFeed map[string]int
}

// heldBody collects one push within the budget.
type heldBody struct {
	budget *budget
	feed   string
	data   []byte
}

func (b *budget) admit(feedID string) (*heldBody, error) {
	return &heldBody{budget: b, feed: feedID}, b.add(feedID, requestWeight)
}

func (b *budget) add(feedID string, size int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.total+size > memoryForAll || b.byFeed[feedID]+size > memoryPerFeed {
		return errBusy
	}
	if b.byFeed == nil {
		b.byFeed = map[string]int{}
	}
	b.total += size
	if b.byFeed[feedID] += size; b.byFeed[feedID] == 0 {
		delete(b.byFeed, feedID)
	}
	return nil
}

func (h *heldBody) Write(p []byte) (int, error) {
	if err := h.budget.add(h.feed, len(p)); err != nil {
		return 0, err
	}
	h.data = append(h.data, p...)
	return len(p), nil
}

func (h *heldBody) release() {
	_ = h.budget.add(h.feed, -requestWeight-len(h.data)) // Giving back always fits.
}
