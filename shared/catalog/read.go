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

// where returns the entries of a kind that match, in order of id. Match must not use the catalog.
func (c *Catalog) where(kind Kind, match func(Entry) bool) (found []Entry) {
	c.mu.RLock()
	for _, entry := range c.entries[kind].byID {
		if match(entry) {
			found = append(found, entry)
		}
	}
	c.mu.RUnlock()
	slices.SortFunc(found, byID)
	return found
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
