package markup

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/services/publisher/network/prose"
)

// Fit shortens a post until its length is within the limit. The longest pieces
// of feed text give way first, so a summary shrinks before a title does. The
// operator's words go last, and links never.
func (s Style) Fit(spans prose.Spans, limit int, length func(prose.Spans) int) (prose.Spans, error) {
	if spans = tidy(spans); len(spans) == 0 {
		return nil, &network.PermanentError{Err: errors.New("the template gives no text for this item")}
	}
	stages := [][]prose.Kind{{prose.Text, prose.Tags, prose.JSON}, {prose.Own}}
	if s.Strict {
		stages = stages[:1]
	}
	// A network that counts every URL as short can take text longer than its limit.
	most := 4 * limit
	for _, kinds := range stages {
		spans = shorten(spans, kinds, most)
		if length(spans) <= limit {
			return spans, nil
		}
		fits := func(keep int) bool { return length(shorten(spans, kinds, keep)) <= limit }
		keep := sort.Search(most, func(keep int) bool { return !fits(keep) }) - 1
		if spans = shorten(spans, kinds, max(keep, 0)); keep >= 0 && len(spans) > 0 {
			return spans, nil
		}
	}
	return nil, &network.PermanentError{Err: fmt.Errorf("the post's links and markup alone pass the network's limit of %d", limit)}
}

// shorten cuts each span of the given kinds to at most keep graphemes.
func shorten(spans prose.Spans, kinds []prose.Kind, keep int) prose.Spans {
	short := slices.Clone(spans)
	for i, span := range short {
		if !slices.Contains(kinds, span.Kind) {
			continue
		}
		cut := prose.Cut(span.Text, keep)
		switch {
		case cut == span.Text:
		case span.Kind == prose.Tags: // Half a hashtag is another hashtag.
			whole := strings.TrimSuffix(cut, "…")
			short[i].Text = span.Text[:max(strings.LastIndexByte(span.Text[:len(whole)+1], ' '), 0)]
		case span.Kind == prose.Own: // Its links stay, and it still keeps its neighbours apart.
			short[i].Text = strings.Join(append([]string{cut}, lostLinks(span.Text, cut)...), " ")
			if last := span.Text[len(span.Text)-1:]; last == " " || last == "\n" || cut == "" && short[i].Text == "" {
				short[i].Text += " "
			}
		default:
			short[i].Text = cut
		}
	}
	return tidy(short)
}

func lostLinks(text, cut string) []string {
	var lost []string
	for _, at := range prose.Links(text) {
		if link := text[at[0]:at[1]]; !strings.Contains(cut, link) {
			lost = append(lost, link)
		}
	}
	return lost
}

var blankLines = regexp.MustCompile(`\n{3,}`)

// tidy closes the gaps that empty values leave.
func tidy(spans prose.Spans) prose.Spans {
	var tidied prose.Spans
	for _, span := range spans {
		last := len(tidied) - 1
		if last < 0 {
			span.Text = strings.TrimLeftFunc(span.Text, unicode.IsSpace)
		}
		switch {
		case span.Text == "":
		case last >= 0 && span.Kind == prose.Own && tidied[last].Kind == prose.Own:
			tidied[last].Text = blankLines.ReplaceAllString(tidied[last].Text+span.Text, "\n\n")
		default:
			tidied = append(tidied, span)
		}
	}
	for last := len(tidied) - 1; last >= 0; last-- {
		if tidied[last].Text = strings.TrimRightFunc(tidied[last].Text, unicode.IsSpace); tidied[last].Text != "" {
			break
		}
		tidied = tidied[:last]
	}
	return tidied
}
