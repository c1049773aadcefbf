package prose

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	linkPattern = regexp.MustCompile(`(?i)https?://[^\s\pZ<>"…、。，！？）」』]+`)
	openLink    = regexp.MustCompile(`(?i)https?://(?:[^\s<>"|()\[\]]*[/?=&#._-])?$`)
)

// Links returns the start and end of each URL in a text, without the
// punctuation of the sentence around it.
func Links(text string) [][]int {
	if !strings.Contains(text, "://") {
		return nil
	}
	found := linkPattern.FindAllStringIndex(text, -1)
	for _, at := range found {
		link := text[at[0]:at[1]]
		unopened := strings.Count(link, ")") - strings.Count(link, "(")
		for {
			link = strings.TrimRight(link, `.,;:!?'*]’”»`)
			if unopened <= 0 || !strings.HasSuffix(link, ")") {
				break
			}
			link, unopened = link[:len(link)-1], unopened-1
		}
		at[1] = at[0] + len(link)
	}
	return found
}

// IsLink reports whether a text is one URL and nothing else.
func IsLink(text string) bool {
	return (strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")) &&
		!strings.ContainsFunc(text, unicode.IsSpace)
}

// EndsInsideLink reports whether whatever comes next continues a URL, as after
// "https://example.org/?q=".
func (s Spans) EndsInsideLink() bool {
	if len(s) == 0 || s[len(s)-1].Kind != Own {
		return false
	}
	var word string
	for i := len(s) - 1; i >= 0 && (s[i].Kind == Own || s[i].Kind == Link); i-- {
		space := strings.LastIndexAny(s[i].Text, " \n")
		word = s[i].Text[space+1:] + word
		if space >= 0 {
			break
		}
	}
	return strings.Contains(word, "://") && openLink.MatchString(word)
}

// EncodeLink percent-encodes the given characters, and those that end a URL in
// every markup.
func EncodeLink(link, also string) string {
	var encoded strings.Builder
	for _, r := range link {
		if !unicode.IsSpace(r) && !strings.ContainsRune("<>\"`\\|"+also, r) {
			encoded.WriteRune(r)
			continue
		}
		for _, b := range utf8.AppendRune(nil, r) {
			fmt.Fprintf(&encoded, "%%%02X", b)
		}
	}
	return encoded.String()
}
