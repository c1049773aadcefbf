package edition

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/feedwire/feedwire/services/composer/index"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/filter"
	"github.com/feedwire/feedwire/shared/store"
)

// maxRuleBytes bounds the items that a rule takes, so that readers can still fetch the output.
const maxRuleBytes = 32 << 20

// Reason says why an item is in an output, or is not.
type Reason string

// The reasons.
const (
	Picked       Reason = "picked"
	Matched      Reason = "matches the rule"
	Excluded     Reason = "excluded"
	Dropped      Reason = "orphans are dropped"
	NotPicked    Reason = "not picked"
	Filtered     Reason = "does not match the filter"
	FilterFailed Reason = "the filter fails on it"
	OverLimit    Reason = "past the limit"
)

// Chosen reports whether the item is in the output.
func (r Reason) Chosen() bool { return r == Picked || r == Matched }

// Candidate is an item of one of an output's sources.
type Candidate struct {
	*index.Row
	Reason   Reason
	Override *catalog.Override

	source           *source
	date             int64
	picked, excluded bool
	failure          error // Of the filter.
}

type source struct {
	*index.Source
	project string
	byRule  bool
}

// Selection is an output's candidates, newest first.
type Selection struct {
	output     *catalog.Output
	tx         *store.Tx
	candidates []Candidate

	unread, withheld []string
	unmatched        map[pickKey]catalog.Pick // The picks that name no item.
}

type pickKey struct {
	feed string
	name uint64
}

func keyOf(pick catalog.Pick) pickKey { return pickKey{pick.Feed, index.Name(pick.Item)} }

func byKey[T any](list []T, pick func(T) catalog.Pick) map[pickKey]*T {
	keyed := make(map[pickKey]*T, len(list))
	for i := range list {
		keyed[keyOf(pick(list[i]))] = &list[i]
	}
	return keyed
}

// Select gathers an output's candidates from its sources.
func Select(tx *store.Tx, o *catalog.Output, sources []*catalog.Feed) *Selection {
	s := &Selection{output: o, tx: tx, unmatched: map[pickKey]catalog.Pick{}}
	itself := func(pick catalog.Pick) catalog.Pick { return pick }
	included, excluded, overrides := byKey(o.Include, itself), byKey(o.Exclude, itself), byKey(o.Overrides, catalog.Override.Pick)
	for key, pick := range included {
		s.unmatched[key] = *pick
	}
	for _, f := range sources {
		if !o.MayShow(f) {
			s.withheld = append(s.withheld, f.ID)
			continue
		}
		from := &source{Source: index.Load(tx, f), project: f.Project, byRule: o.RuleReads(f)}
		if from.Source == nil || !from.Whole {
			s.unread = append(s.unread, f.ID)
		}
		for i := 0; from.Source != nil && i < len(from.Rows); i++ {
			c := Candidate{Row: &from.Rows[i], source: from, date: from.Rows[i].Date}
			for _, name := range c.AllNames() {
				key := pickKey{f.ID, name}
				c.picked, c.excluded = c.picked || included[key] != nil, c.excluded || excluded[key] != nil
				c.Override = cmp.Or(c.Override, overrides[key])
				delete(s.unmatched, key)
			}
			if c.Override != nil {
				c.date = dateOr(c.Override.Published, time.UnixMilli(c.date)).UnixMilli()
			}
			s.candidates = append(s.candidates, c)
		}
	}
	slices.SortStableFunc(s.candidates, func(a, b Candidate) int { return cmp.Compare(b.date, a.date) })
	return s
}

// All yields each candidate with its Reason. It loads an item only to filter it.
func (s *Selection) All() iter.Seq[*Candidate] {
	return func(yield func(*Candidate) bool) {
		rule, err := filter.Compile(s.output.Filter)
		s.tx.Fail(err)
		room, bytes := cmp.Or(s.output.Limit, catalog.DefaultOutputLimit), 0
		for i := range s.candidates {
			c := &s.candidates[i]
			if c.Reason = s.judge(c, rule, room > 0 && bytes < maxRuleBytes); c.Reason == Matched {
				room, bytes = room-1, bytes+c.Size
			}
			if c.picked && c.Reason != Excluded && c.Reason != Dropped {
				c.Reason = Picked
			}
			if !yield(c) {
				return
			}
		}
	}
}

// judge gives the rule's verdict.
func (s *Selection) judge(c *Candidate, rule *filter.Filter, hasRoom bool) Reason {
	switch {
	case c.excluded:
		return Excluded
	case c.Orphaned && s.output.Orphans == catalog.OrphansDrop:
		return Dropped
	case !c.source.byRule:
		return NotPicked
	case !hasRoom:
		return OverLimit
	case rule == nil:
		return Matched
	}
	item, _ := c.source.Item(s.tx, c.ID)
	from := event.Feed{ID: c.source.Feed, Title: c.source.Channel.Title, Link: c.source.Channel.Link, Project: c.source.project}
	var match bool
	switch match, c.failure = rule.Match(event.Make("", event.New, time.Time{}, event.Data{Feed: from, Item: item})); {
	case c.failure != nil:
		return FilterFailed
	case !match:
		return Filtered
	}
	return Matched
}

// Feed returns the id of the candidate's feed.
func (c *Candidate) Feed() string { return c.source.Feed }

func dateOr(text string, otherwise time.Time) time.Time {
	if date, ok := feed.ParseDate(text); ok {
		return date
	}
	return otherwise.UTC()
}
