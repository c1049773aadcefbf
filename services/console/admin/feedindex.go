package admin

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/feedwire/feedwire/shared/catalog"
)

// blockSize is how many feeds a search reads or passes over together.
const blockSize = 32

// feedIndex lists the feeds as they were at one time, so that finding
// a page of them takes no longer among many than among few. Lists are in order of id.
type feedIndex struct {
	revision  uint64
	all       []*catalog.Feed
	paused    []*catalog.Feed
	byProject map[string][]*catalog.Feed
	projects  []Project
	sieve     func() sieve // Over the blocks of all; made by the first search.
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
	if revision := w.Catalog.Changes(catalog.KindFeeds); w.index.latest == nil || w.index.latest.revision != revision {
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
	x.sieve = sync.OnceValue(func() sieve {
		s := newSieve(len(x.all)/blockSize + 1)
		for i, f := range x.all {
			s.add(i/blockSize, searchable(f))
		}
		return s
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
	start := startAfter(x.all, after)
	if text == "" {
		return slices.Values(x.all[start:])
	}
	return func(yield func(*catalog.Feed) bool) {
		for block := range x.sieve().blocksWith(text) {
			for i := max(start, block*blockSize); i < min((block+1)*blockSize, len(x.all)); i++ {
				if !yield(x.all[i]) {
					return
				}
			}
		}
	}
}
