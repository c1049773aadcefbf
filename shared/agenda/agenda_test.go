package agenda

import (
	"testing"
	"time"
)

func TestValuesComeOnceInOrderOfTheirLastSetting(t *testing.T) {
	var a Agenda[string]
	for i, value := range []string{"a", "b", "c", "d", "a"} {
		a.Set(value, time.Unix(int64(i), 0))
	}
	a.Remove("c")
	a.Set("late", time.Unix(9, 0))
	got := ""
	for value, due := a.Pop(time.Unix(4, 0)); due; value, due = a.Pop(time.Unix(4, 0)) {
		got += value
	}
	if got != "bda" || a.Next().Unix() != 9 {
		t.Errorf("popped %q, and the next is at %d", got, a.Next().Unix())
	}
}
