package markup

import (
	"bytes"
	"html"
	"strings"
	"unicode/utf8"
)

// Decode returns the characters that an element's content or an attribute
// stands for. Tags inside it stay as they are written.
func Decode(content []byte) string {
	if bytes.IndexByte(content, '<') < 0 {
		return Clean(Unescape(string(content)))
	}
	var text strings.Builder
	text.Grow(len(content))
	var t Token
	for s := NewScanner(content); s.Next(&t); {
		switch t.Kind {
		case Text:
			text.WriteString(Unescape(string(t.Body)))
		case CData:
			text.Write(t.Body)
		case Comment:
		default:
			text.Write(content[t.From:t.To])
		}
	}
	return Clean(text.String())
}

// longestEntity is the length of "&CounterClockwiseContourIntegral;".
const longestEntity = 33

// Unescape decodes XML and HTML entities. Unlike a browser it insists on the
// semicolon, so that a bare "&copy=1" in an address survives.
func Unescape(text string) string {
	next := strings.IndexByte(text, '&')
	if next < 0 {
		return text
	}
	var plain strings.Builder
	plain.Grow(len(text))
	for ; next >= 0; next = strings.IndexByte(text, '&') {
		plain.WriteString(text[:next])
		text = text[next:]
		length := strings.IndexByte(text[:min(len(text), longestEntity)], ';') + 1
		decoded, ok := entity(text[:length])
		if !ok {
			decoded, length = "&", 1
		}
		plain.WriteString(decoded)
		text = text[length:]
	}
	plain.WriteString(text)
	return plain.String()
}

func entity(reference string) (string, bool) {
	switch reference {
	case "":
		return "", false
	case "&lt;":
		return "<", true
	case "&gt;":
		return ">", true
	case "&amp;":
		return "&", true
	case "&quot;":
		return `"`, true
	case "&semi;", "&#59;", "&#x3b;", "&#x3B;":
		return ";", true
	}
	// A semicolon that is left over was not part of an entity.
	decoded := html.UnescapeString(reference)
	return decoded, !strings.HasSuffix(decoded, ";") && strings.Count(reference, "&") == 1
}

// Clean drops control characters and non-characters, replaces invalid UTF-8,
// and ends lines with a line feed.
func Clean(text string) string {
	if isClean(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case r == '\v' || r == '\f':
			return ' '
		case unwanted(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func isClean(text string) bool {
	for i := 0; i < len(text); i++ {
		if text[i]-' ' < 0x7f-' ' {
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError || unwanted(r) {
			return false
		}
		i += size - 1
	}
	return true
}

func unwanted(r rune) bool {
	return r < ' ' && r != '\n' && r != '\t' || r >= 0x7f && r < 0xa0 || r == 0xfeff || r == 0xfffe || r == 0xffff
}

// HasTags reports whether content holds elements, outside CDATA and comments.
func HasTags(content []byte) bool {
	if bytes.IndexByte(content, '<') < 0 {
		return false
	}
	var t Token
	for s := NewScanner(content); s.Next(&t); {
		if t.Kind == Start {
			return true
		}
	}
	return false
}
