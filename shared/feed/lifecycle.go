package feed

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	ext "github.com/mmcdole/gofeed/extensions"
)

// validityEnd finds the end of a DCMI period, as in "start=2026-01-01; end=2026-02-01".
var validityEnd = regexp.MustCompile(`(?i)\bend\s*=\s*([^;\n]+)`)

// readLifecycle reads when an entry was modified, when it expires and whether it is withdrawn.
func (r *reader) readLifecycle(e *Entry, x extensions) {
	for _, text := range []string{x.text("atom", "updated"), x.text("atom", "modified"), x.text("dcterms", "modified")} {
		if date := r.date(text); date.After(e.Modified) {
			e.Modified = date
		}
	}

	validUntil := ""
	if period := validityEnd.FindStringSubmatch(x.text("dcterms", "valid")); period != nil {
		validUntil = period[1]
	}
	e.Expires = r.date(x.text("age", "expires"), validUntil, x.text(itemPrefix, "expirationDate"),
		x.text("g", "expiration_date_time"), x.text("g", "expiration_date"))
	if maxAge := x.text("age", "max-age"); maxAge != "" && e.Expires.IsZero() {
		e.Expires = afterMilliseconds(cmp.Or(e.Published, e.Modified), maxAge)
	}

	// The status of one media:content among several says nothing of the entry.
	statuses := x.media("status")
	e.Withdrawn = len(statuses) > 0 && !slices.ContainsFunc(statuses, func(status ext.Extension) bool {
		return !strings.EqualFold(x.values.text(status.Attrs["state"]), "deleted")
	}) && (len(x.all("media", "status")) > 0 || len(statuses) >= len(x.media("content")))
}

func afterMilliseconds(start time.Time, milliseconds string) time.Time {
	age, err := strconv.ParseUint(milliseconds, 10, 43) // More would overflow a Duration.
	end := start.Add(time.Duration(age) * time.Millisecond)
	if err != nil || start.IsZero() || end.Year() > 9999 {
		return time.Time{}
	}
	return end
}

func (r *reader) tombstones(x extensions) []Tombstone {
	var tombstones []Tombstone
	for _, element := range x.all("at", "deleted-entry") {
		if ref := x.values.text(element.Attrs["ref"]); ref != "" {
			tombstones = append(tombstones, Tombstone{Ref: ref, When: r.date(x.values.text(element.Attrs["when"]))})
		}
	}
	return tombstones
}
