package main

import (
	"errors"
	"io/fs"
	"math"
	"testing"
)

func TestTheScheduleBeatsAFixedInterval(t *testing.T) {
	for _, half := range []string{"", "even"} {
		traces, err := readTraces("../../../shared/data/traces/traces.jsonl", half)
		if errors.Is(err, fs.ErrNotExist) {
			t.Skip("the traces are absent")
		} else if err != nil {
			t.Fatal(err)
		}
		var all score
		for _, one := range traces {
			all = all.plus(replay(one))
		}
		got := all.figures()
		if fixed := got.fixed(); got.Requests > 24 || got.ItemMean >= fixed.ItemMean/3 || got.FeedMean > fixed.FeedMean {
			t.Errorf("half %q: %+v, against %+v", half, got, fixed)
		}
	}
}

func TestOnlyWhatFollowsTheWarmUpIsScored(t *testing.T) {
	const from, day = 1_780_000_000, 86400
	s := replay(trace{From: from, To: from + 20*day, Times: []int64{from + 13*day, from + 15*day, from + 20*day - 1}})
	if s.items != 2 || s.days != 6 || s.delay <= 0 || math.Abs(s.feedMeans-s.delay/2) > 1e-9 {
		t.Errorf("%+v", s)
	}
}
