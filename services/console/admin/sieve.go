package admin

import (
	"iter"
	"math/bits"
	"slices"
)

// A sieve has a row for each character, for each pair, and for each hash of a run of four.
const (
	characters   = 64
	runBits      = 13
	firstPairRow = characters
	firstRunRow  = firstPairRow + characters*characters
	sieveRows    = firstRunRow + 1<<runBits
)

// sieve tells which blocks of lower-case texts may contain a text. A row has a bit for each block.
type sieve struct {
	words []uint64
	width int // Of a row, in words.
}

func newSieve(blocks int) sieve {
	width := blocks/64 + 1
	return sieve{make([]uint64, sieveRows*width), width}
}

func rowsOf(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		run, previous := uint32(0), 0
		for i := range len(text) {
			run = run<<8 | uint32(text[i])
			character := int(text[i]) % characters
			if text[i] >= 'a' {
				character = int(text[i]-' ') % characters // Into the places of the capitals, clear of the digits.
			}
			hash := int(run * 2654435761 >> (32 - runBits)) // Knuth's multiplicative hash.
			if !yield(character) || i >= 1 && !yield(firstPairRow+previous*characters+character) || i >= 3 && !yield(firstRunRow+hash) {
				return
			}
			previous = character
		}
	}
}

func (s sieve) add(block int, text string) {
	for row := range rowsOf(text) {
		s.words[row*s.width+block/64] |= 1 << (block % 64)
	}
}

// blocksWith yields in order the blocks that have every row of a text, which must not be empty.
func (s sieve) blocksWith(text string) iter.Seq[int] {
	blocks := slices.Repeat([]uint64{^uint64(0)}, s.width)
	for row := range rowsOf(text) {
		for i := range blocks {
			blocks[i] &= s.words[row*s.width+i]
		}
	}
	return func(yield func(int) bool) {
		for i, word := range blocks {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
