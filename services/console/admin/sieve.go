package admin

import "iter"

const sieveBits = 1 << 13

// sieve is a Bloom filter that tells whether a text may be part of those that were added.
type sieve [sieveBits / 64]uint64

// bitsOf yields a bit for each run of one, two and four bytes. A part of a text has some of its bits.
func bitsOf(text string) iter.Seq[uint16] {
	bit := func(run uint32) uint16 { return uint16(uint64(run) * 0x9e3779b97f4a7c15 >> 40 % sieveBits) } // Fibonacci hashing.
	return func(yield func(uint16) bool) {
		var run uint32
		for i := range len(text) {
			run = run<<8 | uint32(text[i])
			if !yield(bit(run&0xff)) || i >= 1 && !yield(bit(run&0xffff)) || i >= 3 && !yield(bit(run)) {
				return
			}
		}
	}
}

func (s *sieve) add(text string) {
	for bit := range bitsOf(text) {
		s[bit/64] |= 1 << (bit % 64)
	}
}

func (s *sieve) has(bits []uint16) bool {
	for _, bit := range bits {
		if s[bit/64]&(1<<(bit%64)) == 0 {
			return false
		}
	}
	return true
}
