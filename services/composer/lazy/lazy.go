// Package lazy sorts values that are stored in groups, and reads a group only once its turn has come.
package lazy

import (
	"container/heap"
	"iter"
	"slices"
)

// Rank is a place in the order. The lowest comes first, and later numbers settle ties.
type Rank [4]int64

// Part is one value, or else a group that Open reads.
type Part[T any] struct {
	Rank  Rank // Of a group, no higher than any within it.
	Value *T
	Open  func() []Part[T]
}

// Sorted yields the values in order of rank. It uses parts up, so it can be run only once.
func Sorted[T any](parts []Part[T]) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		waiting := queue[T](parts)
		for heap.Init(&waiting); len(waiting) > 0; {
			if next := heap.Pop(&waiting).(Part[T]); next.Open != nil {
				for _, part := range next.Open() {
					heap.Push(&waiting, part)
				}
			} else if !yield(next.Value) {
				return
			}
		}
	}
}

type queue[T any] []Part[T]

func (q queue[T]) Len() int           { return len(q) }
func (q queue[T]) Less(i, j int) bool { return slices.Compare(q[i].Rank[:], q[j].Rank[:]) < 0 }
func (q queue[T]) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue[T]) Push(part any)     { *q = append(*q, part.(Part[T])) }

func (q *queue[T]) Pop() any {
	last := len(*q) - 1
	part := (*q)[last]
	*q = slices.Delete(*q, last, last+1)
	return part
}
