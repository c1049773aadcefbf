package changes

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// fold drops case, spacing and the punctuation that site engines restyle, such
// as quotes and dashes. Symbols stay, since "C++" is not "C#". With exactNumbers,
// -5 is not 5, and 1-11 is not 11-1.
func fold(text string, exactNumbers bool) []byte {
	folded := make([]byte, 0, len(text))
	var last, beforeLast rune
	for _, r := range text {
		switch {
		case r >= 'a' && r <= 'z':
			folded = append(folded, byte(r))
		case isDigit(r):
			if exactNumbers && !isDigit(last) {
				folded = beginNumber(folded, beforeLast, last)
			}
			folded = append(folded, byte(r))
		case r == '.' && isDigit(last): // Version 1.11 is not 11.1.
			folded = append(folded, '.')
		case r == ' ', r != '#' && unicode.IsPunct(r), unicode.IsSpace(r), exactNumbers && isMinus(r):
		default:
			folded = utf8.AppendRune(folded, unicode.ToLower(r))
		}
		beforeLast, last = last, r
	}
	return folded
}

// beginNumber adds a number's sign, or else keeps it apart from the number before.
func beginNumber(folded []byte, beforeLast, last rune) []byte {
	switch {
	case isMinus(last) && !isMinus(beforeLast) && !isDigit(beforeLast) && !unicode.IsLetter(beforeLast):
		return append(folded, '-')
	case len(folded) > 0 && isDigit(rune(folded[len(folded)-1])):
		return append(folded, '.')
	}
	return folded
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }
func isMinus(r rune) bool { return r == '-' || r == '−' || r == '–' }

// shareWords reports whether two titles have two telling words in common.
func shareWords(a, b string) bool {
	first, shared := stems(a), 0
	for stem := range stems(b) {
		if first[stem] {
			shared++
		}
	}
	return shared >= 2
}

func stems(title string) map[string]bool {
	const shortest, longest = 4, 6
	found := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if letters := []rune(word); len(letters) >= shortest {
			found[string(letters[:min(len(letters), longest)])] = true
		}
	}
	return found
}

const counted = `(?:views?|reads?|hits?|plays?|listens?|downloads?|comments?|repl(?:y|ies)|likes?|shares?|` +
	`points?|votes?|stars?|reactions?|visits?|visitors?|readers?|followers?)`

var (
	counters = regexp.MustCompile(`(?i)\d[\d,.]*[km]? ?` + counted + `\b` +
		`|\b` + counted + `(?: count)? ?[:(] ?\d[\d,.]*[km]?` +
		`|\b(?:viewed|read|played|downloaded|shared) \d[\d,.]*[km]? times?` +
		`|\b(?:\d+|an?) (?:second|minute|hour|day|week|month|year)s? ago` +
		`|\d\d:\d\d:\d\d(?:\.\d+)?`)
	tokens  = regexp.MustCompile(`[?&][\w.-]+=\S*|[\w+=]{16,}|\b[0-9a-fA-F]{8}(?:-?[0-9a-fA-F]{4})*\b`)
	numbers = regexp.MustCompile(`\S*\d\S*`)
)

// withoutNoise removes the counters and tokens that change with no edit.
func withoutNoise(text string) string {
	return tokens.ReplaceAllStringFunc(counters.ReplaceAllString(text, ""), func(token string) string {
		if strings.ContainsAny(token, "0123456789=") {
			return ""
		}
		return token
	})
}

func withoutNumbers(text string) string { return numbers.ReplaceAllString(text, "") }
