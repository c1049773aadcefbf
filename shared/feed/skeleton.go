package feed

import (
	"bytes"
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

	const valuesPerItem = 16 // Enough for most, which saves copying the table as it grows.
	k := &skeleton{outline: o, values: make(values, 0, len(envelope)+valuesPerItem*len(items))}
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
