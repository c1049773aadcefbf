// Package agenda orders things by the time at which each is due.
package agenda

import (
	"container/heap"
	"time"
)

// Agenda holds each value at most once. Its zero value is empty, and it is not
// safe for concurrent use.
type Agenda[T comparable] struct{ h entries[T] }

// Set makes value due at a time, instead of any earlier setting.
func (a *Agenda[T]) Set(value T, at time.Time) {
	if i, listed := a.h.index[value]; listed {
		a.h.list[i].at = at.UnixMicro()
		heap.Fix(&a.h, i)
		return
	}
	if a.h.index == nil {
		a.h.index = map[T]int{}
	}
	heap.Push(&a.h, entry[T]{value, at.UnixMicro()})
}

// Remove takes value off the agenda, if it is on it.
func (a *Agenda[T]) Remove(value T) {
	if i, listed := a.h.index[value]; listed {
		heap.Remove(&a.h, i)
	}
}

// Next returns the earliest time, or zero if the agenda is empty.
func (a *Agenda[T]) Next() time.Time {
	if len(a.h.list) == 0 {
		return time.Time{}
	}
	// Rounded up, so that whoever waits until then is not early.
	return time.UnixMicro(a.h.list[0].at + 1)
}

// Pop removes and returns the earliest value, if it is due by now.
func (a *Agenda[T]) Pop(now time.Time) (value T, due bool) {
	if len(a.h.list) == 0 || a.h.list[0].at > now.UnixMicro() {
		return value, false
	}
	return heap.Pop(&a.h).(entry[T]).value, true
}

// Earliest returns the first of some times, passing over those that are zero.
func Earliest(times ...time.Time) (first time.Time) {
	for _, at := range times {
		if !at.IsZero() && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	return first
}

type entry[T comparable] struct {
	value T
	at    int64
}

type entries[T comparable] struct {
	list  []entry[T]
	index map[T]int
}

func (h *entries[T]) Len() int           { return len(h.list) }
func (h *entries[T]) Less(i, j int) bool { return h.list[i].at < h.list[j].at }

func (h *entries[T]) Swap(i, j int) {
	h.list[i], h.list[j] = h.list[j], h.list[i]
	h.index[h.list[i].value], h.index[h.list[j].value] = i, j
}

func (h *entries[T]) Push(e any) {
	h.index[e.(entry[T]).value] = len(h.list)
	h.list = append(h.list, e.(entry[T]))
}

func (h *entries[T]) Pop() any {
	last := len(h.list) - 1
	e := h.list[last]
	h.list[last], h.list = entry[T]{}, h.list[:last]
	delete(h.index, e.value)
	return e
}
