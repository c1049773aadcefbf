package edition

import (
	"cmp"
	"iter"
	"time"

	"github.com/feedwire/feedwire/services/composer/lazy"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/filter"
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

// Candidates yields each candidate with its Reason, newest first. With toLimit it stops reading
// after the first that is past the rule's limit, and goes on with the picks alone. It can be run once.
func (s *Selection) Candidates(toLimit bool) iter.Seq[*Candidate] {
	return func(yield func(*Candidate) bool) {
		rule, err := filter.Compile(s.output.Filter)
		s.tx.Fail(err)
		room, bytes := cmp.Or(s.output.Limit, catalog.DefaultOutputLimit), 0
		decide := func(c *Candidate) bool {
			if c.Reason = s.judge(c, rule, room > 0 && bytes < maxRuleBytes); c.Reason == Matched {
				room, bytes = room-1, bytes+c.Size
			}
			if c.picked && c.Reason != Excluded && c.Reason != Dropped {
				c.Reason = Picked
			}
			return yield(c)
		}
		for c := range lazy.Sorted(s.candidates) {
			if !decide(c) {
				return
			}
			if toLimit && c.Reason == OverLimit {
				break
			}
		}
		for c := range lazy.Sorted(s.picks) {
			if c.Reason == "" && !decide(c) {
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
	switch match, c.failure = rule.Match(event.Make("", event.New, time.Time{}, event.Data{Feed: from, Item: item}).Fields); {
	case c.failure != nil:
		return FilterFailed
	case !match:
		return Filtered
	}
	return Matched
}
