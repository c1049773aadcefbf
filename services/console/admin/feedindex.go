package admin

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/feedwire/feedwire/shared/catalog"
)

// feedIndex follows the catalog, so that a page of feeds takes little longer to find among many than among few.
type feedIndex struct {
	begin sync.Once

	mu    sync.Mutex
	early map[string]catalog.Entry // The feeds, until the lists are made.
	lists map[feedGroup]*feedList  // None is empty.
}

// feedGroup is a project's feeds, the paused ones, or with its zero value all.
type feedGroup struct {
	project string
	paused  bool
}

func groupsOf(entry catalog.Entry) (f *catalog.Feed, groups []feedGroup) {
	f, isFeed := entry.(*catalog.Feed)
	if !isFeed {
		return nil, nil
	}
	if groups = append(groups, feedGroup{}); f.Project != "" {
		groups = append(groups, feedGroup{project: f.Project})
	}
	if f.Paused {
		groups = append(groups, feedGroup{paused: true})
	}
	return f, groups
}

// feedIndex makes the index on first use, so that a process which is never asked keeps none.
func (a *Admin) feedIndex() *feedIndex {
	a.index.begin.Do(func() {
		a.index.early = map[string]catalog.Entry{}
		a.Catalog.Listen(a.index.change)
		a.index.fill()
	})
	return &a.index
}

// fill makes the lists. Adding feeds in order is several times quicker.
func (x *feedIndex) fill() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.lists = map[feedGroup]*feedList{}
	for _, id := range slices.Sorted(maps.Keys(x.early)) {
		x.replace(nil, x.early[id])
	}
	x.early = nil
}

func (x *feedIndex) change(old, current catalog.Entry) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.early == nil {
		x.replace(old, current)
	} else if ref := cmp.Or(current, old).Ref(); ref.Kind == catalog.KindFeeds {
		x.early[ref.ID] = current
	}
}

func (x *feedIndex) replace(old, current catalog.Entry) {
	f, groups := groupsOf(old)
	for _, group := range groups {
		if x.lists[group].remove(f); x.lists[group].count == 0 {
			delete(x.lists, group)
		}
	}
	f, groups = groupsOf(current)
	for _, group := range groups {
		if x.lists[group] == nil {
			x.lists[group] = &feedList{}
		}
		x.lists[group].add(f)
	}
}

// feeds yields a group's feeds after an id, less most of those that lack a lower-case text.
// The catalog may change meanwhile.
func (x *feedIndex) feeds(group feedGroup, text, after string) iter.Seq[*catalog.Feed] {
	bits := slices.Collect(bitsOf(text))
	next := func() []*catalog.Feed {
		x.mu.Lock()
		defer x.mu.Unlock()
		return x.lists[group].next(after, bits)
	}
	return func(yield func(*catalog.Feed) bool) {
		for some := next(); len(some) > 0; some = next() {
			for _, f := range some {
				if after = f.ID; !yield(f) {
					return
				}
			}
		}
	}
}

// feedsIn yields a project's feeds, or with "" all, in order of id.
func (a *Admin) feedsIn(project string) iter.Seq[*catalog.Feed] {
	return a.feedIndex().feeds(feedGroup{project: project}, "", "")
}

// Project is a group of feeds.
type Project struct {
	ID    string `json:"id"`
	Feeds int    `json:"feeds"`
}

// Projects lists the projects that have feeds.
func (a *Admin) Projects() []Project {
	x, projects := a.feedIndex(), []Project{}
	x.mu.Lock()
	for group, list := range x.lists {
		if group.project != "" {
			projects = append(projects, Project{group.project, list.count})
		}
	}
	x.mu.Unlock()
	slices.SortFunc(projects, func(a, b Project) int { return strings.Compare(a.ID, b.ID) })
	return projects
}

// findProject refuses a project that has no feeds. An empty name stands for all feeds.
func (a *Admin) findProject(project string) error {
	if project == "" {
		return nil
	}
	for range a.feedsIn(project) {
		return nil
	}
	return fmt.Errorf("project %q %w", project, catalog.ErrNotFound)
}
