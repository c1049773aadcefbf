// Package batch lets concurrent callers share the cost of one synced write.
package batch

import "sync"

// Batcher groups the items that arrive while a write is under way into the next
// write. A lone item waits for nothing. Writes run one at a time, in arrival order.
type Batcher[T any] struct {
	limit int
	size  func(T) int
	write func([]T) error

	mu      sync.Mutex
	waiting []*group[T]
	writing bool
}

type group[T any] struct {
	items []T
	size  int
	err   error
	done  chan struct{}
}

// New returns a Batcher whose groups stay within limit, unless one item exceeds it.
func New[T any](limit int, size func(T) int, write func([]T) error) *Batcher[T] {
	return &Batcher[T]{limit: limit, size: size, write: write}
}

// Do returns the result of the write that carried item.
func (b *Batcher[T]) Do(item T) error {
	size := b.size(item)
	b.mu.Lock()
	if n := len(b.waiting); n == 0 || b.waiting[n-1].size+size > b.limit {
		b.waiting = append(b.waiting, &group[T]{done: make(chan struct{})})
	}
	g := b.waiting[len(b.waiting)-1]
	g.items, g.size = append(g.items, item), g.size+size
	if !b.writing {
		b.writing = true
		go b.drain()
	}
	b.mu.Unlock()
	<-g.done
	return g.err
}

func (b *Batcher[T]) drain() {
	for g := b.next(); g != nil; g = b.next() {
		g.err = b.write(g.items)
		close(g.done)
	}
}

func (b *Batcher[T]) next() *group[T] {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.waiting) == 0 {
		b.writing = false
		return nil
	}
	g := b.waiting[0]
	b.waiting[0], b.waiting = nil, b.waiting[1:]
	return g
}
