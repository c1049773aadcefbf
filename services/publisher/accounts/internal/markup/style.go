// Package markup writes a rendered template in a network's own markup, with
// feed text escaped and the whole fitted to the network's length.
package markup

import (
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/services/publisher/network/prose"
	"github.com/feedwire/feedwire/shared/event"
)

// Invisible is the zero-width space, which breaks a mention and does not show.
const Invisible = "\u200b"

// Style is how one network reads text. A nil function changes nothing.
type Style struct {
	Own  func(string) string // Mends the operator's markup.
	Text func(string) string // Escapes feed text.
	Link func(string) string // Escapes a URL from the feed.

	// Mentions says that the network finds @names in text by itself.
	Mentions bool
	// Strict says that the network rejects markup that is cut short.
	Strict bool
}

// Write renders an event and returns it as markup whose length is within the limit.
func (s Style) Write(template *network.Template, e event.Event, limit int, length func(markup string) int) (string, prose.Spans, error) {
	spans, err := template.Render(e)
	if err != nil {
		return "", nil, err
	}
	spans, err = s.Fit(spans, limit, func(spans prose.Spans) int { return length(s.Join(spans)) })
	return s.Join(spans), spans, err
}

// Join escapes the spans that came from the feed, and joins them all.
func (s Style) Join(spans prose.Spans) string {
	var markup strings.Builder
	for _, span := range spans {
		if span.Kind == prose.Own {
			markup.WriteString(apply(s.Own, span.Text))
			continue
		}
		if span.Kind == prose.Tags { // Only letters, digits and #.
			markup.WriteString(span.Text)
			continue
		}
		if s.Mentions && span.Kind != prose.Link && openMention.MatchString(markup.String()[max(markup.Len()-16, 0):]) {
			markup.WriteString(Invisible)
		}
		links := prose.Links(span.Text)
		if span.Kind == prose.Link {
			links = [][]int{{0, len(span.Text)}}
		}
		done := 0
		for _, at := range links {
			markup.WriteString(s.text(span.Text[done:at[0]]))
			markup.WriteString(s.link(span.Text[at[0]:at[1]]))
			done = at[1]
		}
		markup.WriteString(s.text(span.Text[done:]))
	}
	return markup.String()
}

var (
	// openMention is the operator's start of a mention, which feed text must not finish.
	openMention = regexp.MustCompile(`(@|<@[!&]|<!|<!subteam\^)$`)
	// An @ inside a word is an email address, which no network reads as a mention.
	mentionInText = regexp.MustCompile(`(?i)\B@+|_@+|@(?:everyone|here|room)`)
	mentionInLink = regexp.MustCompile(`(?i)(?:^|[^\w/=])@+|@@+|@(?:everyone|here|room)\b`)
)

func (s Style) text(text string) string {
	if s.Mentions {
		text = replaceAt(mentionInText, text, "@"+Invisible)
	}
	return apply(s.Text, text)
}

func (s Style) link(link string) string {
	if s.Mentions {
		link = replaceAt(mentionInLink, link, "%40")
	}
	return apply(s.Link, prose.EncodeLink(link, ""))
}

func replaceAt(mention *regexp.Regexp, text, with string) string {
	return mention.ReplaceAllStringFunc(text, func(found string) string { return strings.ReplaceAll(found, "@", with) })
}

func apply(change func(string) string, text string) string {
	if change == nil || text == "" {
		return text
	}
	return change(text)
}

// UTF16 counts code units, the safe reading of an undocumented "characters".
func UTF16(text string) int {
	length := 0
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}
