package markup

import (
	"bytes"
	"html"
	"slices"
	"strings"
)

var voidElements = []string{"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}

// HTML rewrites inline XHTML so that an HTML parser reads it alike, without
// the div that Atom wraps it in.
func HTML(content []byte) string {
	content = unwrap(bytes.TrimSpace(content))
	var page strings.Builder
	var t Token
	for s := NewScanner(content); s.Next(&t); {
		switch t.Kind {
		case Text:
			page.Write(t.Body)
		case CData:
			page.WriteString(html.EscapeString(string(t.Body)))
		case Start:
			page.WriteString("<" + string(t.Local()) + string(t.Body) + ">")
		}
		if (t.Kind == End || t.SelfClosed) && !slices.ContainsFunc(voidElements, t.Is) {
			page.WriteString("</" + string(t.Local()) + ">")
		}
	}
	return Clean(page.String())
}

func unwrap(content []byte) []byte {
	var t Token
	if s := NewScanner(content); s.Next(&t) && t.Kind == Start && t.Is("div") {
		if div := s.Element(&t); div.To == len(content) {
			return div.Content
		}
	}
	return content
}
