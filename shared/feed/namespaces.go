package feed

import (
	"bytes"
	"strings"

	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

// namespaces lists, for each usual prefix, its address and then the others found in use.
var namespaces = map[string][]string{
	"age":        {"http://purl.org/atompub/age/1.0"},
	"at":         {"http://purl.org/atompub/tombstones/1.0"},
	"atom":       {"http://www.w3.org/2005/Atom", "http://purl.org/atom/ns#"},
	"content":    {"http://purl.org/rss/1.0/modules/content/"},
	"dc":         {"http://purl.org/dc/elements/1.1/", "http://purl.org/dc/elements/1.0/"},
	"dcterms":    {"http://purl.org/dc/terms/"},
	"enc":        {"http://purl.oclc.org/net/rss_2.0/enc#"},
	"ev":         {"http://purl.org/rss/1.0/modules/event/"},
	"feedburner": {"http://rssnamespace.org/feedburner/ext/1.0"},
	"fh":         {"http://purl.org/syndication/history/1.0"},
	"g":          {"http://base.google.com/ns/1.0"},
	"geo":        {"http://www.w3.org/2003/01/geo/wgs84_pos#"},
	"georss":     {"http://www.georss.org/georss"},
	"googleplay": {"http://www.google.com/schemas/play-podcasts/1.0"},
	"itunes":     {"http://www.itunes.com/dtds/podcast-1.0.dtd"},
	"media":      {"http://search.yahoo.com/mrss/", "http://video.search.yahoo.com/mrss", "http://www.rssboard.org/media-rss"},
	"podcast": {
		"https://podcastindex.org/namespace/1.0",
		"https://github.com/Podcastindex-org/podcast-namespace/blob/main/docs/1.0.md",
	},
	"psc":   {"http://podlove.org/simple-chapters"},
	"slash": {"http://purl.org/rss/1.0/modules/slash/"},
	"sy":    {"http://purl.org/rss/1.0/modules/syndication/"},
	"thr":   {"http://purl.org/syndication/thread/1.0"},
	"wfw":   {"http://wellformedweb.org/CommentAPI/"},
	"xhtml": {"http://www.w3.org/1999/xhtml"},
	"yt":    {"http://www.youtube.com/xml/schemas/2015"},
	"rdf":   {"http://www.w3.org/1999/02/22-rdf-syntax-ns#"},
	corePrefix: {
		"", "http://purl.org/rss/1.0/", "http://my.netscape.com/rdf/simple/0.9/",
		"http://channel.netscape.com/rdf/simple/0.9/", "http://backend.userland.com/rss2",
	},
}

const (
	corePrefix = ""     // The format's own vocabulary.
	itemPrefix = "item" // Holds the unprefixed elements that gofeed would lose or misread.
)

var usualPrefixes = func() map[string]string {
	prefixes := map[string]string{}
	for prefix, addresses := range namespaces {
		for _, address := range addresses {
			prefixes[namespaceKey(address)] = prefix
		}
	}
	return prefixes
}()

// Namespace returns the address of a well-known prefix of Extensions, or "".
func Namespace(prefix string) string {
	if addresses := namespaces[prefix]; addresses != nil {
		return addresses[0]
	}
	return ""
}

// namespaceKey ignores the ways in which publishers mistype a namespace.
func namespaceKey(address string) string {
	address = strings.ToLower(strings.TrimSpace(address))
	for _, start := range []string{"http://", "https://", "www."} {
		address = strings.TrimPrefix(address, start)
	}
	return strings.TrimRight(address, "/#")
}

// usualPrefix returns the prefix under which a declared namespace is known to us.
func usualPrefix(declared, address string) string {
	if prefix, ok := usualPrefixes[namespaceKey(address)]; ok {
		return prefix
	}
	switch declared {
	case "":
		return "x"
	case "itunes", "podcast", "content", "dc", "sy":
		return declared // With these a strange address is a slip, not another vocabulary.
	}
	if namespaces[declared] != nil || declared == itemPrefix {
		return "x-" + declared
	}
	return declared
}

// scope is what an element inherits.
type scope struct {
	parent   *scope
	prefixes map[string]string // From the publisher's to the usual one.
	base     base
}

// enter returns the scope inside a tag.
func (s *scope) enter(t *markup.Token) *scope {
	if !bytes.Contains(t.Body, []byte("xml")) {
		return s
	}
	inner := &scope{parent: s, prefixes: map[string]string{}, base: s.base}
	for name, value := range t.Attributes() {
		switch kind, declared, _ := strings.Cut(string(name), ":"); {
		case kind == "xmlns":
			inner.prefixes[declared] = usualPrefix(declared, string(value))
		case kind == "xml" && declared == "base":
			inner.base = s.base.at(markup.Decode(value))
		}
	}
	return inner
}

// enterCore is enter for a root, channel or item, whose namespace is the format's own whatever it is called.
func (s *scope) enterCore(t *markup.Token) *scope {
	inner := s.enter(t)
	if inner.usual(t.Prefix()) == corePrefix || t.Is("rdf") || t.Is("deleted-entry") {
		return inner
	}
	return &scope{parent: inner, prefixes: map[string]string{string(t.Prefix()): corePrefix}, base: inner.base}
}

// usual translates a prefix. An undeclared one is taken at its word.
func (s *scope) usual(prefix []byte) string {
	for ; s != nil; s = s.parent {
		if usual, ok := s.prefixes[string(prefix)]; ok {
			return usual
		}
	}
	return string(prefix)
}
