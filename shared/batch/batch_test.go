package batch

import (
	"errors"
	"reflect"
	"testing"
	"testing/synctest"
)

func TestItemsThatWaitShareAWriteAndItsResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release, full := make(chan struct{}), errors.New("disk full")
		var writes [][]int
		b := New(10, func(n int) int { return n }, func(items []int) error {
			<-release
			writes = append(writes, items)
			if len(items) > 1 {
				return full
			}
			return nil
		})
		results := make([]error, 5)
		for i, item := range []int{1, 4, 5, 2, 50} {
			go func() { results[i] = b.Do(item) }()
			synctest.Wait()
		}
		close(release)
		synctest.Wait()
		if want := [][]int{{1}, {4, 5}, {2}, {50}}; !reflect.DeepEqual(writes, want) {
			t.Errorf("writes = %v, want %v", writes, want)
		}
		if want := []error{nil, full, full, nil, nil}; !reflect.DeepEqual(results, want) {
			t.Errorf("results = %v, want %v", results, want)
		}
	})
}
