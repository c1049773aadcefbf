package readback

import (
	"regexp"
	"slices"
	"strings"

	"github.com/feedwire/feedwire/services/publisher/network/prose"
)

var (
	mentionDomain = regexp.MustCompile(`(@\w+)@[\w.-]+`)
	tagLike       = regexp.MustCompile(`</?[a-zA-Z][\w-]*(?:\s[^<>]*)?>`)
	notWords      = regexp.MustCompile(`[^\pL\pN\p{So}]+`)
)

// sameWords ignores what servers rewrite: spacing, punctuation, a mention's
// domain, and whatever looks like an HTML tag.
func sameWords(shown, sent string) bool {
	words := func(text string) string {
		return notWords.ReplaceAllString(mentionDomain.ReplaceAllString(text, "$1"), "")
	}
	return words(shown) == words(sent) || words(shown) == words(tagLike.ReplaceAllString(sent, ""))
}

// sameLinks reports whether a post links to everything that we sent.
func sameLinks(shown, sent string) bool {
	want, have := links(sent), links(shown)
	return len(want) > 0 && !slices.ContainsFunc(want, func(link string) bool { return !slices.Contains(have, link) })
}

func links(text string) []string {
	var found []string
	for _, at := range prose.Links(text) {
		link, _, _ := strings.Cut(text[at[0]:at[1]], "|") // Slack puts a label after it.
		found = append(found, link)
	}
	return found
}
