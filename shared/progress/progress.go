// Package progress lets callers wait until a position in a stream has been reached.
package progress

import (
	"context"
	"sync"
)

// Mark is a position that only grows. Its zero value is ready to use.
type Mark struct {
	mu       sync.Mutex
	position uint64
	moved    chan struct{} // Nil if nobody waits.
}

// Position returns how far the mark has come.
func (m *Mark) Position() uint64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.position
}

// Reach moves the mark forward to a position.
func (m *Mark) Reach(position uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.position = max(m.position, position); m.moved != nil {
		close(m.moved)
		m.moved = nil
	}
}

// Await returns once the mark has reached a position.
func (m *Mark) Await(ctx context.Context, position uint64) error {
	for moved := m.before(position); moved != nil; moved = m.before(position) {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-moved:
		}
	}
	return nil
}

// before returns nil if the position is reached, and otherwise a channel that the next move closes.
func (m *Mark) before(position uint64) <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.position >= position {
		return nil
	}
	if m.moved == nil {
		m.moved = make(chan struct{})
	}
	return m.moved
}
