package prose

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

const ellipsis = "…"

// longestWord is how many bytes a cut gives up to end between words. Some
// scripts have no spaces.
const longestWord = 24

// Cut shortens a text to at most limit graphemes, its ellipsis included. A URL
// in it is kept whole or left out.
func Cut(text string, limit int) string {
	if graphemesEnd(text, limit) == len(text) {
		return text
	}
	end := graphemesEnd(text, limit-1)
	if space := strings.LastIndexAny(text[:end+1], " \n"); space > end/2 && end-space <= longestWord {
		end = space
	}
	kept, gap := text[:end], ""
	for _, link := range Links(text[:min(len(text), end+len("https://x"))]) {
		if link[0] < end && !strings.ContainsFunc(text[link[0]:end+1], unicode.IsSpace) {
			kept = text[:link[0]]
		}
	}
	kept = strings.TrimRight(kept, " \t\n,;:.")
	if kept == "" {
		return ""
	}
	// An ellipsis that touches a URL would be read as part of it.
	if len(Links(kept[strings.LastIndexAny(kept, " \n")+1:])) > 0 {
		if gap = " "; uniseg.GraphemeClusterCount(kept)+2 > limit {
			return kept
		}
	}
	return kept + gap + ellipsis
}

// graphemesEnd returns the length in bytes of a text's first graphemes.
func graphemesEnd(text string, count int) int {
	if len(text) <= count {
		return len(text)
	}
	rest, state := text, -1
	for ; count > 0 && rest != ""; count-- {
		_, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
	}
	return len(text) - len(rest)
}
