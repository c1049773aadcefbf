package page

import (
	"fmt"
	"strconv"
	"strings"
)

// wildcardMatch compares a whole text with a pattern in which * stands for anything.
func wildcardMatch(pattern, text string) bool {
	first, pattern, wild := strings.Cut(pattern, "*")
	text, found := strings.CutPrefix(text, first)
	if !found || !wild {
		return found && text == ""
	}
	for {
		var part string
		if part, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(text, part)
		}
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
	}
}

// spell puts percent-encoding in the form in which RFC 9309 compares paths.
func spell(text string) string {
	var spelt strings.Builder
	spelt.Grow(len(text))
	for i := 0; i < len(text); i++ {
		b, escape := text[i], text[i] <= ' ' || text[i] > '~' || text[i] == '%'
		if b == '%' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				b, escape, i = byte(code), !isUnreserved(byte(code)), i+2
			}
		}
		if escape {
			fmt.Fprintf(&spelt, "%%%02X", b)
		} else {
			spelt.WriteByte(b)
		}
	}
	return spelt.String()
}

func isUnreserved(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || strings.IndexByte("-._~", b) >= 0
}
