package markup

import (
	"regexp"
	"strings"

	"github.com/feedwire/feedwire/services/publisher/network/prose"
)

// Markdown is the style of networks that take Markdown with backslash escapes.
var Markdown = Style{
	Text: escapeMarkdown,
	Link: func(link string) string { return prose.EncodeLink(link, "()[]*") },
}

var (
	inlineMarks = regexp.MustCompile("[\\\\*_~`|<\\[\\]]")
	blockMarks  = regexp.MustCompile(`(?m)^[ \t]*(?:[>#+=-]|\d+[.)] )`)
)

func escapeMarkdown(text string) string {
	return blockMarks.ReplaceAllStringFunc(inlineMarks.ReplaceAllString(text, `\$0`), func(start string) string {
		mark := len(strings.TrimRight(start, " ")) - 1
		return start[:mark] + `\` + start[mark:]
	})
}
