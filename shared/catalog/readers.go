package catalog

import (
	"cmp"
	"maps"
	"slices"
)

// readers finds who reads a feed. It is asked on every check.
type readers struct {
	automations sourceIndex[*Automation]
	needy       sourceIndex[*Automation] // The few that import or have a trigger.
	outputs     sourceIndex[*Output]
}

// currentReaders builds the index again if a change has outdated it.
func (c *Catalog) currentReaders() *readers {
	if r := c.readers.Load(); r != nil {
		return r
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	r := &readers{}
	for _, entry := range slices.SortedFunc(maps.Values(c.entries[KindAutomations].byID), byID) {
		a := entry.(*Automation)
		if r.automations.add(a, a.Feeds, a.Projects); a.When != nil || a.Import > 0 {
			r.needy.add(a, a.Feeds, a.Projects)
		}
	}
	for _, entry := range slices.SortedFunc(maps.Values(c.entries[KindOutputs].byID), byID) {
		o := entry.(*Output)
		r.outputs.add(o, o.namedFeeds(), o.Projects)
	}
	c.readers.Store(r)
	return r
}

// AutomationsOf returns the automations that read a feed, disabled ones too, in order of id. The slice is shared.
func (c *Catalog) AutomationsOf(f *Feed) []*Automation { return c.currentReaders().automations.of(f) }

// OutputsOf returns the outputs that draw on a feed, by rule or by hand, in order of id. The slice is shared.
func (c *Catalog) OutputsOf(f *Feed) []*Output { return c.currentReaders().outputs.of(f) }

// SourcesOf returns the feeds that an output draws on, in order of id. The slice is shared.
func (c *Catalog) SourcesOf(o *Output) []*Feed {
	known := c.sources.Load()
	if sources, found := known.Load(o); found {
		return sources.([]*Feed)
	}
	var sources []*Feed
	if named := o.namedFeeds(); len(o.Projects) > 0 || slices.Contains(named, AllFeeds) {
		for _, entry := range c.where(KindFeeds, o.drawsOn()) {
			sources = append(sources, entry.(*Feed))
		}
	} else {
		for _, id := range named {
			if f := c.Feed(id); f != nil {
				sources = append(sources, f)
			}
		}
	}
	if c.Output(o.ID) == o {
		known.Store(o, slices.Clip(sources))
	}
	return slices.Clip(sources)
}

// drawsOn returns a test for the output's sources.
func (o *Output) drawsOn() func(Entry) bool {
	var index sourceIndex[*Output]
	index.add(o, o.namedFeeds(), o.Projects)
	return func(entry Entry) bool {
		f, isFeed := entry.(*Feed)
		return isFeed && len(index.of(f)) > 0
	}
}

// NeedsOf names who must see all of a feed's existing items once, in a fixed order.
func (c *Catalog) NeedsOf(f *Feed) []string {
	var needs []string
	for _, a := range c.currentReaders().needy.of(f) {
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
	return len(c.OutputsOf(f)) > 0 || slices.ContainsFunc(c.currentReaders().needy.of(f), func(a *Automation) bool { return a.When != nil })
}

// sourceIndex finds the entries that read a feed, without looking at the others. Add them in order of id.
type sourceIndex[T Entry] struct{ byFeed, byProject map[string][]T }

func (x *sourceIndex[T]) add(reader T, feeds, projects []string) {
	if x.byFeed == nil {
		x.byFeed, x.byProject = map[string][]T{}, map[string][]T{}
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(feeds))) {
		x.byFeed[id] = append(x.byFeed[id], reader)
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(projects))) {
		x.byProject[id] = append(x.byProject[id], reader)
	}
}

func (x *sourceIndex[T]) of(f *Feed) (found []T) {
	for _, more := range [...][]T{x.byFeed[AllFeeds], x.byFeed[f.ID], x.byProject[f.Project]} {
		if len(found) == 0 {
			found = slices.Clip(more)
		} else if len(more) > 0 {
			found = slices.Concat(found, more)
			slices.SortFunc(found, byID)
			found = slices.CompactFunc(found, func(a, b T) bool { return byID(a, b) == 0 })
		}
	}
	return found
}

func byID[T Entry](a, b T) int { return cmp.Compare(a.Ref().ID, b.Ref().ID) }
