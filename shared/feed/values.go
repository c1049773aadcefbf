package feed

import (
	"bytes"
	"encoding/base64"
	"html"
	"strconv"
	"strings"

	"github.com/feedwire/feedwire/shared/feed/internal/htmltext"
	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

// textType says how the characters of a value are meant.
type textType uint8

const (
	unstated textType = iota // As in RSS: HTML in a body, and probably not in a title.
	plainText
	htmlText
	xhtmlText
	binaryData
)

// value is an element's content or an attribute, still undecoded.
type value struct {
	raw   []byte
	scope *scope
	kind  textType
}

// values holds what the skeleton refers to by number.
type values []value

// at returns the value behind a string that gofeed read from the skeleton.
func (vs values) at(number string) value {
	if number == "" || number[0] > '9' { // Absent, or one of gofeed's defaults.
		return value{}
	}
	i, _ := strconv.Atoi(number)
	return vs[i]
}

func (vs values) text(number string) string    { return vs.at(number).text() }
func (vs values) label(number string) string   { return vs.at(number).label() }
func (vs values) address(number string) string { return vs.at(number).address() }

func (v value) text() string {
	return strings.TrimSpace(markup.Decode(v.raw))
}

// label returns a title or a name as one line of plain text.
func (v value) label() string {
	switch v.kind {
	case unstated:
		return htmltext.Label(v.text())
	case plainText:
		return htmltext.Collapse(v.text())
	}
	return v.prose().words()
}

func (v value) address() string {
	if v.scope == nil {
		return ""
	}
	// An address in CDATA is often escaped all the same.
	return v.scope.base.resolve(strings.ReplaceAll(v.text(), "&amp;", "&"))
}

func (v value) prose() prose {
	if v.scope == nil || v.kind == binaryData {
		return prose{}
	}
	p := prose{isHTML: v.kind != plainText, base: v.scope.base}
	mayBeInline := v.kind == xhtmlText || p.isHTML && bytes.HasPrefix(v.raw, []byte("<")) && !bytes.HasPrefix(v.raw, []byte("<!"))
	if mayBeInline && markup.HasTags(v.raw) {
		p.source = markup.HTML(v.raw)
	} else {
		p.source = v.text()
	}
	return p
}

// textOf reads an element's text type. Where there is a choice of types, the default is plain.
func textOf(e *markup.Element, in *scope, typed bool) value {
	v := value{raw: bytes.TrimSpace(e.Content), scope: in}
	if !typed {
		return v
	}
	switch kind := strings.ToLower(string(e.Attribute("type"))); {
	case strings.Contains(kind, "xhtml"):
		v.kind = xhtmlText
	case strings.Contains(kind, "html"):
		v.kind = htmlText
	case kind == "" && bytes.Contains(v.raw, []byte("</")), kind == "" && !e.Is("title") && bytes.Contains(v.raw, []byte("&lt;/")):
		// Publishers forget the type, and a closing tag gives that away.
	case kind == "", kind == "text", kind == "plain", strings.HasPrefix(kind, "text/"):
		v.kind = plainText
	case strings.Contains(kind, "/") && !strings.Contains(kind, "xml"):
		v.kind = binaryData
	}
	if string(e.Attribute("mode")) == "base64" { // Atom 0.3.
		decoded, _ := base64.StdEncoding.DecodeString(string(v.raw)) // Keeps what precedes a fault.
		v.raw = []byte(html.EscapeString(string(decoded)))
	}
	return v
}
