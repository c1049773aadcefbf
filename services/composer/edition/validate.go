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

// validate runs once every candidate has its Reason.
func (s *Selection) validate(e *Edition) calls.Validation {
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
		if _, missing := s.unmatched[keyOf(pick)]; missing {
			f.add(&f.Warnings, calls.Finding{Field: "include", Feed: pick.Feed, Item: fmt.Sprintf("%.300s", pick.Item), Problem: "no such item is known, or it was deleted"})
		}
	}
	matched, cut := 0, false
	for i := range s.candidates {
		c := &s.candidates[i]
		if c.Reason == FilterFailed {
			entry, _ := s.Entry(c)
			f.warnIf(true, &entry, "filter", "the item is left out: "+c.failure.Error())
		}
		if cut = cut || c.Reason == OverLimit; c.Reason.Chosen() {
			matched++
		}
	}
	f.warnIf(cut && (o.Limit == 0 || matched < o.Limit), nil, "limit",
		fmt.Sprintf("older items are left out: a rule takes %d unless limit says otherwise, and at most %d MiB", catalog.DefaultOutputLimit, maxRuleBytes>>20))
	f.Valid = len(f.Faults) == 0
	return f.Validation
}
