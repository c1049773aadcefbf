package feed

import (
	"bytes"
	"strings"

	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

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
