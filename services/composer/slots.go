package composer

import (
	"sync"
	"time"
)

// idleFor is how long the documents of an output that nobody asks for stay in memory.
const idleFor = 15 * time.Minute

// slots holds a value for each key that was used lately. Its zero value is empty.
type slots[T any] struct {
	mu    sync.Mutex
	byKey map[string]*slot[T]
}

type slot[T any] struct {
	value  T
	expiry *time.Timer
}

// use returns a key's value, which starts as zero.
func (s *slots[T]) use(key string) *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.byKey[key]; found != nil {
		found.expiry.Reset(idleFor)
		return &found.value
	}
	if s.byKey == nil {
		s.byKey = map[string]*slot[T]{}
	}
	s.byKey[key] = &slot[T]{expiry: time.AfterFunc(idleFor, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.byKey, key)
	})}
	return &s.byKey[key].value
}

// peek returns a key's value, or nil, and does not count as a use.
func (s *slots[T]) peek(key string) *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.byKey[key]; found != nil {
		return &found.value
	}
	return nil
}
