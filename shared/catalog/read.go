package catalog

import (
	"cmp"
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
	c.mu.RLock()
	readers := c.readers
	c.mu.RUnlock()
	if readers == nil {
		c.mu.Lock()
		readers = newSourceIndex[*Automation]()
		for _, entry := range c.entries[KindAutomations].byID {
			a := entry.(*Automation)
			readers.add(a, a.Feeds, a.Projects)
		}
		c.readers = readers
		c.mu.Unlock()
	}
	return readers.of(f)
}

// NeedsOf names who must see all of a feed's existing items once, in a fixed order.
func (c *Catalog) NeedsOf(f *Feed) []string {
	var needs []string
	for _, a := range c.AutomationsOf(f) {
		if need := a.Need(); need != "" {
			needs = append(needs, need)
		}
	}
	return needs
}

// Tracked reports whether anyone needs a feed's items that change without an event.
func (c *Catalog) Tracked(f *Feed) bool {
	return slices.ContainsFunc(c.AutomationsOf(f), func(a *Automation) bool { return a.When != nil })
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
