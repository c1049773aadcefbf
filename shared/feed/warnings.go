package feed

import (
	"fmt"
	"slices"
	"strings"
)

// note is a fault met while parsing, with the first example of it.
type note struct{ fault, example string }

func (f *Feed) note(fault, example string) {
	if !slices.ContainsFunc(f.notes, func(n note) bool { return n.fault == fault }) {
		f.notes = append(f.notes, note{fault, excerpt(example)})
	}
}

// excerpt shortens a publisher's text for a message, which must still quote it.
func excerpt(text string) string {
	const limit = 60
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// Warnings says what about the feed will matter to someone who follows it.
func (f *Feed) Warnings() []string {
	var warnings []string
	for _, n := range f.notes {
		if n.example != "" {
			n.fault += fmt.Sprintf(" (such as %q)", n.example)
		}
		warnings = append(warnings, n.fault)
	}
	if len(f.Entries) == 0 {
		return append(warnings, "the feed has no items")
	}
	if !f.hasModificationDates() {
		warnings = append(warnings, "no item has a modification date, so edits are noticed only with `updates: content`")
	}
	uses := make(map[string]int, len(f.Entries))
	for i := range f.Entries {
		uses[f.Entries[i].GUID]++
	}
	for _, check := range []struct {
		fault   string
		applies func(*Entry) bool
	}{
		{"a shared guid, so they are told apart by link, title and text", func(e *Entry) bool { return e.GUID != "" && uses[e.GUID] > 1 }},
		{"no guid, so they are recognised by link, title and text", func(e *Entry) bool { return e.GUID == "" }},
		{"no date, so rules about age cannot apply", func(e *Entry) bool { return e.Published.IsZero() && e.Modified.IsZero() }},
		{"no link to post", func(e *Entry) bool { return e.URL == "" && len(e.Enclosures) == 0 }},
		{"a relative link, and the feed's address is not known", func(e *Entry) bool { return e.URL != "" && !strings.Contains(e.URL, ":") }},
	} {
		if n := f.count(check.applies); n > 0 {
			warnings = append(warnings, fmt.Sprintf("%d of %d items: %s", n, len(f.Entries), check.fault))
		}
	}
	if f.Hints.Finished {
		warnings = append(warnings, "the publisher says that the feed is finished")
	}
	return warnings
}

func (f *Feed) hasModificationDates() bool {
	return f.count(func(e *Entry) bool { return !e.Modified.IsZero() }) > 0
}

func (f *Feed) count(applies func(*Entry) bool) int {
	n := 0
	for i := range f.Entries {
		if applies(&f.Entries[i]) {
			n++
		}
	}
	return n
}
