package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// maxCandidates bounds the requests that one page can cause.
const maxCandidates = 5

// Find fetches and parses the feed at url. Given a web page, it tries the
// page's feeds and returns the first that has modification dates, or else the
// first that works. The Source is that of the feed returned.
//
// Every call of get after the first is for an address that the page chose.
func Find(ctx context.Context, url string, get func(ctx context.Context, url string) ([]byte, Source, error)) (*Feed, Source, error) {
	body, src, err := get(ctx, url)
	if err != nil {
		return nil, Source{}, err
	}
	best, err := Parse(body, src)
	if !errors.Is(err, ErrWebPage) {
		return best, src, err
	}
	links := Discover(body, src)
	if len(links) == 0 {
		return nil, src, fmt.Errorf("%w, and it names no feed", ErrWebPage)
	}
	var firstFailure error
	for _, link := range links[:min(len(links), maxCandidates)] {
		body, from, err := get(ctx, link.URL)
		var candidate *Feed
		if err == nil {
			candidate, err = Parse(body, from)
		}
		if err == nil && commentsTitle.MatchString(candidate.Title) {
			err = errors.New("it is a feed of comments")
		}
		if err != nil {
			firstFailure = cmp.Or(firstFailure, err)
			continue
		}
		if best == nil || candidate.improvesOn(best) {
			best, src = candidate, from
		}
		if best.hasModificationDates() {
			break
		}
	}
	if best == nil {
		return nil, src, fmt.Errorf("%w, and the feed that it names cannot be used: %w", ErrWebPage, firstFailure)
	}
	return best, src, nil
}

func (f *Feed) improvesOn(other *Feed) bool {
	return f.hasModificationDates() || len(other.Entries) == 0 && len(f.Entries) > 0
}
