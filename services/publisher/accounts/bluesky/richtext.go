package bluesky

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/markup"
	"github.com/feedwire/feedwire/services/publisher/network/prose"
)

const (
	maxGraphemes = 300
	maxBytes     = 3000
	maxTag       = 64

	// A link's label counts in full, so a very long one is abbreviated. Its facet has it whole.
	longestLabel = 100
	shortLabel   = 40

	linkFeature    = "app.bsky.richtext.facet#link"
	tagFeature     = "app.bsky.richtext.facet#tag"
	mentionFeature = "app.bsky.richtext.facet#mention"
)

// style escapes nothing: only a facet makes a link, a tag or a mention.
var style markup.Style

type richText struct {
	Text  string
	Marks []mark
}

// mark is a facet whose mention still names a handle. Its offsets are in bytes.
type mark struct {
	Start, End     int
	Feature, Value string
}

var tagOrMention = regexp.MustCompile(`(?:^|[\s(])(#[\pL\pM\pN_]*\pL[\pL\pM\pN_]*|@(?:[a-zA-Z0-9-]+\.)+[a-zA-Z][a-zA-Z0-9-]*)`)

func newRichText(spans prose.Spans) richText {
	var joined strings.Builder
	var kinds []prose.Kind // Of each byte.
	for _, span := range spans {
		written := style.Join(prose.Spans{span})
		joined.WriteString(written)
		kinds = append(kinds, slices.Repeat([]prose.Kind{span.Kind}, len(written))...)
	}
	text := joined.String()
	marks := append(findLinks(text, kinds), findTagsAndMentions(text, kinds)...)
	slices.SortFunc(marks, func(a, b mark) int { return a.Start - b.Start })

	var rich richText
	done := 0
	for _, m := range marks {
		if m.Start < done {
			continue
		}
		label := text[m.Start:m.End]
		if m.Feature == linkFeature && len(label) > longestLabel {
			_, address, _ := strings.Cut(label, "://")
			label = strings.ToValidUTF8(address[:shortLabel], "") + "…"
		}
		rich.Text += text[done:m.Start] + label
		done = m.End
		m.Start, m.End = len(rich.Text)-len(label), len(rich.Text)
		rich.Marks = append(rich.Marks, m)
	}
	rich.Text += text[done:]
	return rich
}

func findLinks(text string, kinds []prose.Kind) []mark {
	var marks []mark
	for _, at := range prose.Links(text) {
		start, end := at[0], at[1]
		for end < len(text) && kinds[end] == prose.Link { // What looked like punctuation is the URL's own.
			end++
		}
		marks = append(marks, mark{start, end, linkFeature, text[start:end]})
	}
	return marks
}

// findTagsAndMentions finds only those that the operator wrote or asked for.
func findTagsAndMentions(text string, kinds []prose.Kind) []mark {
	var marks []mark
	for _, at := range tagOrMention.FindAllStringSubmatchIndex(text, -1) {
		start, end := at[2], at[3]
		name := text[start+1 : end]
		switch {
		case text[start] == '@' && !slices.ContainsFunc(kinds[start:end], func(kind prose.Kind) bool { return kind != prose.Own }):
			marks = append(marks, mark{start, end, mentionFeature, name})
		case text[start] == '#' && (kinds[start] == prose.Own || kinds[start] == prose.Tags) && uniseg.GraphemeClusterCount(name) <= maxTag:
			marks = append(marks, mark{start, end, tagFeature, name})
		}
	}
	return marks
}

// length is in graphemes, unless the text is nearer to the limit on bytes.
func (r richText) length() int {
	const bytesEach = maxBytes / maxGraphemes
	return max(uniseg.GraphemeClusterCount(r.Text), (len(r.Text)+bytesEach-1)/bytesEach)
}
