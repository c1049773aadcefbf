package schedule

import (
	"math/rand/v2"
	"testing"
)

func TestARhythmIsStoredWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rhythm := Rhythm{since: -5, newest: 1 << 40}
	for filled, i := range random.Perm(allCounts) {
		rhythm.counts[i] = 1 + random.Float32()
		var back Rhythm
		data, _ := rhythm.MarshalBinary()
		if err := back.UnmarshalBinary(data); err != nil || back != rhythm || len(data) != min(28+4*filled, 260) {
			t.Errorf("%d counts took %d bytes, and came back as %v: %v", filled+1, len(data), back, err)
		}
		if back.UnmarshalBinary(data[:len(data)-1]) == nil {
			t.Errorf("%d counts were read with a byte missing", filled+1)
		}
	}
}
