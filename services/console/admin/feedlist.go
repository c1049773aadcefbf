package admin

import (
	"slices"
	"sort"
	"strings"

	"github.com/feedwire/feedwire/shared/catalog"
)

// maxBlock is the most feeds that a change moves, and that a search reads or passes over together.
const maxBlock = 128

// feedList keeps feeds in order of id, for some ten bytes each. Its zero value is empty.
type feedList struct {
	blocks []feedBlock // None is empty.
	count  int
}

type feedBlock struct {
	feeds []*catalog.Feed
	sieve *sieve // Made by the first search after a change.
}

func searchable(f *catalog.Feed) string { return strings.ToLower(f.ID + " " + f.URL) }

// locate returns where an id is, or would go. The list must not be empty.
func (l *feedList) locate(id string) (block, position int) {
	block = sort.Search(len(l.blocks)-1, func(i int) bool { return l.blocks[i+1].feeds[0].ID > id })
	feeds := l.blocks[block].feeds
	return block, sort.Search(len(feeds), func(i int) bool { return feeds[i].ID >= id })
}

func (l *feedList) add(f *catalog.Feed) {
	if l.count++; l.count == 1 {
		l.blocks = []feedBlock{{feeds: []*catalog.Feed{f}}}
		return
	}
	block, position := l.locate(f.ID)
	feeds := slices.Insert(l.blocks[block].feeds, position, f)
	if half := maxBlock / 2; len(feeds) == maxBlock {
		l.blocks = slices.Replace(l.blocks, block, block+1, feedBlock{feeds: slices.Clone(feeds[:half])}, feedBlock{feeds: slices.Clone(feeds[half:])})
	} else {
		l.blocks[block] = feedBlock{feeds: feeds}
	}
}

// remove takes out a feed that is in the list.
func (l *feedList) remove(f *catalog.Feed) {
	l.count--
	block, position := l.locate(f.ID)
	if feeds := slices.Delete(l.blocks[block].feeds, position, position+1); len(feeds) > 0 {
		l.blocks[block] = feedBlock{feeds: feeds}
	} else {
		l.blocks = slices.Delete(l.blocks, block, block+1)
	}
}

// next returns the first few feeds after an id that may have a text, given by its bits, or none at the end.
func (l *feedList) next(after string, bits []uint16) []*catalog.Feed {
	if l == nil || l.count == 0 {
		return nil
	}
	for block, position := l.locate(after + "\x00"); block < len(l.blocks); block, position = block+1, 0 {
		if b := &l.blocks[block]; position < len(b.feeds) && b.mayHave(bits) {
			return slices.Clone(b.feeds[position:])
		}
	}
	return nil
}

func (b *feedBlock) mayHave(bits []uint16) bool {
	if len(bits) == 0 {
		return true
	}
	if b.sieve == nil {
		b.sieve = &sieve{}
		for _, f := range b.feeds {
			b.sieve.add(searchable(f))
		}
	}
	return b.sieve.has(bits)
}
