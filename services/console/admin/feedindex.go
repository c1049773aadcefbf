package admin

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/feedwire/feedwire/shared/catalog"
)

// feedIndex lists the feeds as of one revision of the catalog, so that finding
// a page of them takes no longer among many than among few. Lists are in order of id.
type feedIndex struct {
	revision  uint64
	all       []*catalog.Feed
	paused    []*catalog.Feed
	byProject map[string][]*catalog.Feed
	projects  []Project
	sieves    func() []sieve // One for each block of all; made by the first search.
}

type feedIndexCache struct {
	sync.Mutex
	latest *feedIndex
}

// Project is a group of feeds.
type Project struct {
	ID    string `json:"id"`
	Feeds int    `json:"feeds"`
}

func (w *Workbench) feedIndex() *feedIndex {
	w.index.Lock()
	defer w.index.Unlock()
	if revision := w.Catalog.Revision(); w.index.latest == nil || w.index.latest.revision != revision {
		w.index.latest = newFeedIndex(w.Catalog.After(catalog.KindFeeds, ""))
		w.index.latest.revision = revision
	}
	return w.index.latest
}

func newFeedIndex(feeds iter.Seq[catalog.Entry]) *feedIndex {
	x := &feedIndex{byProject: map[string][]*catalog.Feed{}, projects: []Project{}}
	for entry := range feeds {
		f := entry.(*catalog.Feed)
		x.all = append(x.all, f)
		if f.Paused {
			x.paused = append(x.paused, f)
		}
		if f.Project != "" {
			x.byProject[f.Project] = append(x.byProject[f.Project], f)
		}
	}
	for id, members := range x.byProject {
		x.projects = append(x.projects, Project{id, len(members)})
	}
	slices.SortFunc(x.projects, func(a, b Project) int { return strings.Compare(a.ID, b.ID) })
	x.sieves = sync.OnceValue(func() []sieve {
		sieves := make([]sieve, len(x.all)/blockSize+1)
		for i, f := range x.all {
			sieves[i/blockSize].add(searchable(f))
		}
		return sieves
	})
	return x
}

func searchable(f *catalog.Feed) string { return strings.ToLower(f.ID + " " + f.URL) }

// startAfter returns the position of the first feed whose id sorts after id.
func startAfter(feeds []*catalog.Feed, id string) int {
	start, _ := slices.BinarySearchFunc(feeds, id+"\x00", func(f *catalog.Feed, id string) int { return strings.Compare(f.ID, id) })
	return start
}

// mayContain yields the feeds after an id, less most of those that lack a lower-case text.
func (x *feedIndex) mayContain(text, after string) iter.Seq[*catalog.Feed] {
	return func(yield func(*catalog.Feed) bool) {
		for i := startAfter(x.all, after); i < len(x.all); i++ {
			if text != "" && i%blockSize == 0 && !x.sieves()[i/blockSize].mayHold(text) {
				i += blockSize - 1
			} else if !yield(x.all[i]) {
				return
			}
		}
	}
}

const (
	blockSize = 32
	sieveBits = 13
	gramSize  = 4
)

// sieve is a Bloom filter of the runs of gramSize bytes in a block of feeds.
type sieve [1 << sieveBits / 8]byte

func gramAt(text string, i int) (index uint32, mask byte) {
	gram := uint32(text[i]) | uint32(text[i+1])<<8 | uint32(text[i+2])<<16 | uint32(text[i+3])<<24
	bit := gram * 2654435761 >> (32 - sieveBits) // Knuth's multiplicative hash.
	return bit / 8, 1 << (bit % 8)
}

func (s *sieve) add(text string) {
	for i := range len(text) - gramSize + 1 {
		index, mask := gramAt(text, i)
		s[index] |= mask
	}
}

func (s *sieve) mayHold(text string) bool {
	for i := range len(text) - gramSize + 1 {
		if index, mask := gramAt(text, i); s[index]&mask == 0 {
			return false
		}
	}
	return true
}
