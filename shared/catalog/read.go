package catalog

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/feedwire/feedwire/shared/fetch"
)

// collection is the entries of one kind.
type collection struct {
	byID   map[string]Entry
	sorted []string // Nil when an addition or removal has outdated it; never changed in place.
}

func (c *collection) set(id string, entry Entry) (old Entry) {
	old = c.byID[id]
	if old == nil || entry == nil {
		c.sorted = nil
	}
	if entry == nil {
		delete(c.byID, id)
	} else {
		c.byID[id] = entry
	}
	return old
}

// Get returns an entry, or nil.
func (c *Catalog) Get(ref Ref) Entry {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.entries[ref.Kind].byID[ref.ID]
}

// Feed returns a feed, or nil.
func (c *Catalog) Feed(id string) *Feed {
	f, _ := c.Get(Ref{KindFeeds, id}).(*Feed)
	return f
}

// Account returns an account, or nil.
func (c *Catalog) Account(id string) *Account {
	a, _ := c.Get(Ref{KindAccounts, id}).(*Account)
	return a
}

// Automation returns an automation, or nil.
func (c *Catalog) Automation(id string) *Automation {
	a, _ := c.Get(Ref{KindAutomations, id}).(*Automation)
	return a
}

// Output returns an output, or nil.
func (c *Catalog) Output(id string) *Output {
	o, _ := c.Get(Ref{KindOutputs, id}).(*Output)
	return o
}

// Settings returns the settings, which are empty until some are saved.
func (c *Catalog) Settings() *Settings {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.settings()
}

var noSettings = &Settings{}

func (c *Catalog) settings() *Settings {
	s, _ := c.entries[KindSettings].byID[settingsRef.ID].(*Settings)
	return cmp.Or(s, noSettings)
}

// Fetcher returns a client that keeps to the current address rules.
func (c *Catalog) Fetcher() *fetch.Client {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.client
}

// AccountTypes describes the networks that accounts can be on.
func (c *Catalog) AccountTypes() []AccountType { return c.rules.AccountTypes }

// Count returns how many entries a kind has.
func (c *Catalog) Count(kind Kind) int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return len(c.entries[kind].byID)
}

// After yields a kind's entries whose ids sort after id, in order.
func (c *Catalog) After(kind Kind, id string) func(yield func(Entry) bool) {
	c.mu.Lock()
	all := c.entries[kind]
	if all.sorted == nil {
		all.sorted = slices.Sorted(maps.Keys(all.byID))
	}
	ids := all.sorted
	c.mu.Unlock()

	start, exact := slices.BinarySearch(ids, id)
	if exact {
		start++
	}
	return func(yield func(Entry) bool) {
		for _, id := range ids[start:] {
			if entry := c.Get(Ref{kind, id}); entry != nil && !yield(entry) {
				return
			}
		}
	}
}

// AutomationsOf returns the automations that read a feed, disabled ones too, in order of id.
func (c *Catalog) AutomationsOf(f *Feed) []*Automation {
	return indexOf(c, KindAutomations, &c.readers, func(a *Automation) (feeds, projects []string) { return a.Feeds, a.Projects }).of(f)
}

// OutputsOf returns the outputs that draw on a feed, by rule or by hand, in order of id.
func (c *Catalog) OutputsOf(f *Feed) []*Output {
	return indexOf(c, KindOutputs, &c.outputs, func(o *Output) (feeds, projects []string) { return o.namedFeeds(), o.Projects }).of(f)
}

// SourcesOf returns the feeds that an output draws on, in order of id.
func (c *Catalog) SourcesOf(o *Output) []*Feed {
	named := o.namedFeeds()
	if len(o.Projects) > 0 || slices.Contains(named, AllFeeds) {
		return o.sourcesAmong(c.After(KindFeeds, ""))
	}
	var sources []*Feed
	for _, id := range named {
		if f := c.Feed(id); f != nil {
			sources = append(sources, f)
		}
	}
	return sources
}

func (o *Output) sourcesAmong(entries iter.Seq[Entry]) (sources []*Feed) {
	index := newSourceIndex[*Output]()
	index.add(o, o.namedFeeds(), o.Projects)
	for entry := range entries {
		if f, isFeed := entry.(*Feed); isFeed && len(index.of(f)) > 0 {
			sources = append(sources, f)
		}
	}
	return sources
}

// indexOf returns one of the catalog's indexes, building it if a change has outdated it.
func indexOf[T Entry](c *Catalog, kind Kind, kept **sourceIndex[T], sources func(T) (feeds, projects []string)) *sourceIndex[T] {
	c.mu.RLock()
	index := *kept
	c.mu.RUnlock()
	if index != nil {
		return index
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	*kept = newSourceIndex[T]()
	for _, entry := range c.entries[kind].byID {
		feeds, projects := sources(entry.(T))
		(*kept).add(entry.(T), feeds, projects)
	}
	return *kept
}

// NeedsOf names who must see all of a feed's existing items once, in a fixed order.
func (c *Catalog) NeedsOf(f *Feed) []string {
	var needs []string
	for _, a := range c.AutomationsOf(f) {
		if need := a.Need(); need != "" {
			needs = append(needs, need)
		}
	}
	for _, o := range c.OutputsOf(f) {
		needs = append(needs, o.need(f))
	}
	return needs
}

// Tracked reports whether anyone needs a feed's items that change without an event.
func (c *Catalog) Tracked(f *Feed) bool {
	return len(c.OutputsOf(f)) > 0 || slices.ContainsFunc(c.AutomationsOf(f), func(a *Automation) bool { return a.When != nil })
}

// sourceIndex finds the entries that read a feed, without looking at the others.
type sourceIndex[T Entry] struct{ byFeed, byProject map[string][]T }

func newSourceIndex[T Entry]() *sourceIndex[T] {
	return &sourceIndex[T]{map[string][]T{}, map[string][]T{}}
}

func (x *sourceIndex[T]) add(reader T, feeds, projects []string) {
	for _, id := range feeds {
		x.byFeed[id] = append(x.byFeed[id], reader)
	}
	for _, id := range projects {
		x.byProject[id] = append(x.byProject[id], reader)
	}
}

func (x *sourceIndex[T]) of(f *Feed) []T {
	readers := slices.Concat(x.byFeed[AllFeeds], x.byFeed[f.ID], x.byProject[f.Project])
	slices.SortFunc(readers, func(a, b T) int { return cmp.Compare(a.Ref().ID, b.Ref().ID) })
	return slices.CompactFunc(readers, func(a, b T) bool { return a.Ref() == b.Ref() })
}
