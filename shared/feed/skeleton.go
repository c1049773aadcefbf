package feed

import (
	"bytes"
	"encoding/base64"
	"html"
	"strconv"
	"strings"

	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

// skeleton is a document as gofeed gets it: well-formed, with the usual
// prefixes, and with a number in place of every text and attribute value.
// So no fault in a value can fail the feed, each value keeps the type and the
// xml:base that gofeed would lose, and the XML decoder skips the bulk of the bytes.
type skeleton struct {
	xml     []byte
	values  values
	outline *outline
	fields  int
	err     error
}

// colon stands for the one in a nested name, whose prefix gofeed would drop.
const colon = "·"

func buildSkeleton(o *outline, documentBase base) (*skeleton, error) {
	var envelope, items []markup.Element
	err := o.walk(func(element *markup.Element, isItem bool) {
		if isItem {
			items = append(items, *element)
		} else if len(envelope) <= maxEnvelope {
			envelope = append(envelope, *element)
		}
	})
	if err != nil {
		return nil, err
	}
	if len(envelope) > maxEnvelope {
		return nil, errTooManyItems
	}

	k := &skeleton{outline: o}
	in := (&scope{base: documentBase}).enterCore(&o.root)
	open, item, end := "<feed>", "entry", "</feed>"
	if o.format == formatRSS {
		in = in.enterCore(&o.channel)
		open, item, end = "<rss><channel>", "item", "</channel></rss>"
	}
	k.xml = append(k.xml, open...)
	for i := range envelope {
		if !changesOnEveryBuild(&envelope[i].Token) {
			k.field(&envelope[i], in, 1)
		}
	}
	for i := range items {
		inside := in.enterCore(&items[i].Token)
		k.open(item, nil, nil)
		if about := items[i].Attribute("rdf:about"); about != nil {
			k.leaf(itemPrefix+":about", nil, value{raw: about, scope: inside})
		}
		k.children(&items[i], func(child *markup.Element) { k.field(child, inside, 2) })
		k.close(item)
	}
	k.xml = append(k.xml, end...)
	if k.err == nil && o.scanner.GaveUp() {
		k.err = errTangled
	}
	return k, k.err
}

// maxEnvelope leaves room for as many tombstones as items, and for the channel's own fields.
const maxEnvelope = 2 * MaxItems

func changesOnEveryBuild(t *markup.Token) bool {
	return t.Is("lastBuildDate") || t.Is("pubDate") || t.Is("updated") || t.Is("modified") || t.Is("date")
}

// children visits an element's child elements, and returns the text between them.
func (k *skeleton) children(parent *markup.Element, visit func(*markup.Element)) (text []byte) {
	var t markup.Token
	var child markup.Element
	for s := k.outline.scanner.Inside(parent.Content); k.err == nil && s.Next(&t); {
		switch {
		case t.Kind == markup.Start:
			child = s.Element(&t)
			visit(&child)
		case t.Kind == markup.CData, t.Kind == markup.Text && len(bytes.TrimSpace(t.Body)) > 0:
			text = append(text, parent.Content[t.From:t.To]...)
		}
	}
	return text
}

// field writes a child of the feed, of an item, or of one of the format's own containers.
func (k *skeleton) field(e *markup.Element, parent *scope, depth int) {
	in := parent.enter(&e.Token)
	prefix, name := in.usual(e.Prefix()), string(e.Local())
	isAtom := k.outline.format == formatAtom
	if prefix != corePrefix && (!isAtom || prefix != "atom") {
		k.extension(prefix, prefix+":"+name, e, in, depth)
		return
	}
	lower := strings.ToLower(name)
	rules := rssRules
	if isAtom {
		rules = atomRules
	}
	switch rule := rules[lower]; {
	case rule == asAtomExtension,
		!isAtom && lower == "link" && len(bytes.TrimSpace(e.Content)) == 0,
		!isAtom && lower == "author" && markup.HasTags(e.Content) && bytes.Contains(e.Content, []byte("<name>")):
		k.extension("atom", "atom:"+lower, e, in, depth)
	case rule == asText && len(bytes.TrimSpace(e.Content)) > 0:
		k.leaf(lower, nil, textOf(e, in, isAtom))
	case rule == asAttributed:
		k.leaf(lower, e, textOf(e, in, false))
	case rule == asContainer && depth <= 3 && markup.HasTags(e.Content) && (isAtom || depth == 1):
		k.open(lower, nil, nil)
		k.children(e, func(child *markup.Element) { k.field(child, in, depth+1) })
		k.close(lower)
	case rule == asContainer && lower == "author":
		k.extension("atom", "atom:author", e, in, depth)
	case rule == asItemExtension, rule == asContainer && !isAtom:
		if usual, ok := usualSpellings[lower]; ok {
			name = usual
		}
		k.extension(itemPrefix, itemPrefix+":"+name, e, in, depth)
	}
}

// rule says how one of the format's own elements is given to gofeed.
type rule uint8

const (
	asItemExtension rule = iota
	asAtomExtension      // Dates, which gofeed would misread, and which RSS borrows from Atom anyway.
	asText
	asAttributed
	asContainer
)

var (
	rssRules = map[string]rule{
		"title": asText, "link": asText, "description": asText, "author": asText, "category": asText,
		"language": asText, "managingeditor": asText, "ttl": asText, "hour": asText, "day": asText, "url": asText,
		"guid": asAttributed, "enclosure": asAttributed,
		"image": asContainer, "skiphours": asContainer, "skipdays": asContainer,
	}
	atomRules = map[string]rule{
		"title": asText, "subtitle": asText, "tagline": asText, "summary": asText, "content": asText,
		"id": asText, "icon": asText, "logo": asText, "name": asText, "email": asText,
		"category": asAttributed,
		"author":   asContainer, "source": asContainer,
		"link": asAtomExtension, "published": asAtomExtension, "issued": asAtomExtension, "created": asAtomExtension,
		"updated": asAtomExtension, "modified": asAtomExtension,
	}
	usualSpellings = map[string]string{"pubdate": "pubDate", "expirationdate": "expirationDate"}
)

// extension writes an element of another vocabulary, with all that it holds.
func (k *skeleton) extension(prefix, name string, e *markup.Element, in *scope, depth int) {
	if depth >= MaxDepth {
		k.err = errTooDeep
	}
	takenForRSS := strings.HasPrefix(name, "rss:") || strings.HasPrefix(name, "rdf:") // By gofeed.
	if !isName(prefix) || !isName(string(e.Local())) || takenForRSS {
		return
	}
	if isProse(prefix, e) || !markup.HasTags(e.Content) {
		k.leaf(name, e, textOf(e, in, prefix == "atom" || prefix == "media"))
		return
	}
	k.open(name, e, in)
	text := k.children(e, func(child *markup.Element) {
		inside := in.enter(&child.Token)
		childPrefix, childName := inside.usual(child.Prefix()), string(child.Local())
		if childPrefix == corePrefix {
			childPrefix = prefix
		} else if childPrefix != prefix {
			childName = childPrefix + colon + childName
		}
		k.extension(childPrefix, childName, child, inside, depth+1)
	})
	k.refer(value{raw: text, scope: in})
	k.close(name)
}

// isProse picks out the extensions in which a tag is part of the text.
func isProse(prefix string, e *markup.Element) bool {
	return e.Is("encoded") || e.Is("description") || e.Is("summary") || e.Is("subtitle") || e.Is("title") ||
		prefix == "xhtml" || prefix == "atom" && e.Is("content")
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

func (k *skeleton) leaf(name string, attributesOf *markup.Element, text value) {
	k.open(name, attributesOf, text.scope)
	k.refer(text)
	k.close(name)
}

func (k *skeleton) open(name string, attributesOf *markup.Element, in *scope) {
	k.count()
	k.xml = append(append(k.xml, '<'), name...)
	if attributesOf != nil {
		for key, raw := range attributesOf.Attributes() {
			if attribute := attributeName(key, in); attribute != "" && len(raw) > 0 && k.err == nil {
				k.count()
				k.xml = append(append(append(k.xml, ' '), attribute...), `="`...)
				k.refer(value{raw: raw, scope: in})
				k.xml = append(k.xml, '"')
			}
		}
	}
	k.xml = append(k.xml, '>')
}

// attributeName returns "" for an attribute that gofeed must not see.
func attributeName(key []byte, in *scope) string {
	prefix, name, prefixed := strings.Cut(string(key), ":")
	switch {
	case prefix == "xmlns" || prefix == "xml" && name == "base" || !isName(prefix):
		return ""
	case strings.EqualFold(prefix, "isPermaLink"):
		return "isPermaLink"
	case !prefixed:
		return prefix
	case !isName(name):
		return ""
	}
	if prefix = in.usual([]byte(prefix)); prefix == corePrefix {
		return name
	}
	return prefix + colon + name
}

func (k *skeleton) close(name string) {
	k.xml = append(append(append(k.xml, "</"...), name...), '>')
}

func (k *skeleton) refer(v value) {
	if len(v.raw) > 0 {
		k.xml = strconv.AppendInt(k.xml, int64(len(k.values)), 10)
		k.values = append(k.values, v)
	}
}

func (k *skeleton) count() {
	if k.fields++; k.fields > maxFields {
		k.err = errTooManyFields
	}
}

// isName admits the names that encoding/xml is sure to accept.
func isName(name string) bool {
	for i := range len(name) {
		c := name[i]
		letter := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_'
		if !letter && (i == 0 || (c < '0' || c > '9') && c != '-' && c != '.') {
			return false
		}
	}
	return name != ""
}
