package pages

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/feedwire/feedwire/shared/page"
)

const (
	maxDiff     = 4000
	maxDiffLine = 400
	// A longer line is compared by its sentences, so that a small edit stands out.
	longLine = 160
)

var sentenceEnd = regexp.MustCompile(`([.!?]) |(。)`)

// shortDiff returns the beginning of a unified diff, without the names of files. It is never empty.
func shortDiff(before, after string) string {
	before, after = inShortLines(before), inShortLines(after)
	unified, _ := udiff.ToUnified("", "", before, udiff.Lines(before, after), 1) // The edits do fit this text.
	start := strings.Index(unified, "@@")
	diff := strings.TrimSuffix(unified[max(start, 0):], "\n")
	if len(diff) > maxDiff {
		diff = diff[:strings.LastIndexByte(diff[:maxDiff], '\n')] + "\n…"
	}
	return cmp.Or(diff, "The change is too far down the page to be shown.")
}

func inShortLines(text string) string {
	var short strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) > longLine {
			line = sentenceEnd.ReplaceAllString(line, "$1$2\n")
		}
		for sentence := range strings.SplitSeq(line, "\n") {
			for sentence != "" {
				var piece string
				piece, sentence = page.Break(sentence, maxDiffLine)
				short.WriteString(piece + "\n")
			}
		}
	}
	return short.String()
}
