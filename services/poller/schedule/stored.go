package schedule

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
)

// A stored Rhythm is its two times, a mask of the counts that are not zero, and those counts.
// Each check stores one, so its size is much of a check's cost among many feeds.
// If the mask would save nothing it is left out, and every count follows.
const (
	timesSize, maskSize, countSize = 16, 8, 4

	wholeSize = timesSize + allCounts*countSize
	wholeMask = uint64(1)<<allCounts - 1
)

var (
	order      = binary.LittleEndian
	errDamaged = errors.New("a stored rhythm is damaged")
)

func storedSize(mask uint64) int {
	return min(timesSize+maskSize+bits.OnesCount64(mask)*countSize, wholeSize)
}

// MarshalBinary implements encoding.BinaryMarshaler.
func (r Rhythm) MarshalBinary() ([]byte, error) {
	var mask uint64
	for i, count := range r.counts {
		if count != 0 {
			mask |= 1 << i
		}
	}
	data := make([]byte, 0, storedSize(mask))
	data = order.AppendUint64(order.AppendUint64(data, uint64(r.since)), uint64(r.newest))
	if cap(data) == wholeSize {
		mask = wholeMask
	} else {
		data = order.AppendUint64(data, mask)
	}
	for ; mask != 0; mask &= mask - 1 {
		data = order.AppendUint32(data, math.Float32bits(r.counts[bits.TrailingZeros64(mask)]))
	}
	return data, nil
}

// UnmarshalBinary implements encoding.BinaryUnmarshaler.
func (r *Rhythm) UnmarshalBinary(data []byte) error {
	if len(data) < timesSize+maskSize {
		return errDamaged
	}
	mask, counts := wholeMask, data[timesSize:]
	if len(data) != wholeSize {
		mask, counts = order.Uint64(counts)&wholeMask, counts[maskSize:]
	}
	if len(counts) != bits.OnesCount64(mask)*countSize {
		return errDamaged
	}
	*r = Rhythm{since: int64(order.Uint64(data)), newest: int64(order.Uint64(data[8:]))}
	for ; mask != 0; mask, counts = mask&(mask-1), counts[countSize:] {
		r.counts[bits.TrailingZeros64(mask)] = math.Float32frombits(order.Uint32(counts))
	}
	return nil
}
