package edition

import (
	"fmt"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

const (
	// maxFindings bounds each list of a status.
	maxFindings = 200
	shortestKey = 16
)

type findings struct{ calls.Validation }

// about starts a finding on an entry, or with nil on the output.
func about(entry *Entry, field, problem string) calls.Finding {
	finding := calls.Finding{Field: field, Problem: fmt.Sprintf("%.300s", problem)}
	if entry != nil {
		finding.Feed, finding.Item, finding.Title = entry.Feed, entry.ID, fmt.Sprintf("%.100s", entry.Title)
	}
	return finding
}

func (f *findings) add(list *[]calls.Finding, finding calls.Finding) {
	if len(*list) < maxFindings {
		*list = append(*list, finding)
	} else {
		f.More++
	}
}

func (f *findings) faultIf(wrong bool, entry *Entry, field, problem string) {
	if wrong {
		f.add(&f.Faults, about(entry, field, problem))
	}
}

func (f *findings) warnIf(doubtful bool, entry *Entry, field, problem string) {
	if doubtful {
		f.add(&f.Warnings, about(entry, field, problem))
	}
}

// leftOut is what a validation says of the candidates that were not chosen.
type leftOut struct {
	overLimit  bool
	failed     []*Candidate // The first that the filter fails on.
	moreFailed int
}

func (l *leftOut) note(c *Candidate) {
	switch {
	case c.Reason == OverLimit:
		l.overLimit = true
	case c.Reason == FilterFailed && len(l.failed) < maxFindings:
		l.failed = append(l.failed, c)
	case c.Reason == FilterFailed:
		l.moreFailed++
	}
}

func (s *Selection) validate(e *Edition, left leftOut) calls.Validation {
	o, f := s.output, &findings{calls.Validation{Faults: []calls.Finding{}, Warnings: []calls.Finding{}}}
	for _, id := range s.withheld {
		f.add(&f.Faults, calls.Finding{Field: "key", Feed: id, Problem: "its items are left out: " + catalog.PrivateSource(id)})
	}
	if o.Podcast {
		f.checkShow(o, e)
		f.checkEpisodes(e.Entries)
	} else {
		f.warnIf(e.Link == "", nil, "link", "RSS wants a link; set link or public_url")
	}
	f.warnIf(o.Key != "" && len(o.Key) < shortestKey, nil, "key", "is short enough to guess; use 16 or more random characters")
	for _, pick := range o.Include {
		if !s.matched[keyOf(pick)] {
			f.add(&f.Warnings, calls.Finding{Field: "include", Feed: pick.Feed, Item: fmt.Sprintf("%.300s", pick.Item), Problem: "no such item is known, or it was deleted"})
		}
	}
	for _, c := range left.failed {
		f.add(&f.Warnings, about(new(s.Entry(c)), "filter", "the item is left out: "+c.failure.Error()))
	}
	f.More += left.moreFailed
	f.warnIf(left.overLimit && (o.Limit == 0 || len(e.Entries) < o.Limit), nil, "limit",
		fmt.Sprintf("older items are left out: a rule takes %d unless limit says otherwise, and at most %d MiB", catalog.DefaultOutputLimit, maxRuleBytes>>20))
	f.Valid = len(f.Faults) == 0
	return f.Validation
}
