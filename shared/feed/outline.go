package feed

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

// The values of Feed.Format.
const (
	formatRSS  = "rss"
	formatAtom = "atom"
	formatJSON = "json"
)

// outline walks the top level of an XML feed. Parse and Abridge both use it,
// so they cannot disagree about where an item begins and ends.
type outline struct {
	data          []byte
	scanner       markup.Scanner
	format        string
	root, channel markup.Token
	hasDoctype    bool
	rootScope     *scope // Made only if an item has a prefix.
}

// formatOf returns the format that a tag is the root of, or "".
func formatOf(t *markup.Token) string {
	switch {
	case t.Kind != markup.Start:
		return ""
	case t.Is("rss"), t.Is("rdf"):
		return formatRSS
	case t.Is("feed"), t.Is("deleted-entry"):
		return formatAtom
	}
	return ""
}

// findRoot steps over whatever a server printed before the feed, such as a script's warnings.
func (o *outline) findRoot(data []byte) error {
	o.data, o.scanner = data, markup.NewScanner(data)
	var first []byte
	for t := &o.root; o.scanner.Next(t); {
		if o.format = formatOf(t); o.format != "" {
			return nil
		}
		switch t.Kind {
		case markup.Doctype:
			o.hasDoctype = true
		case markup.Start:
			if t.Is("html") || t.Is("head") || t.Is("body") {
				return ErrWebPage
			}
			if first == nil {
				if first = t.Name; !isHTMLName(first) {
					return whyNoFeed(data, first)
				}
			}
		}
	}
	return whyNoFeed(data, first)
}

func isHTMLName(name []byte) bool { return atom.Lookup(bytes.ToLower(name)) != 0 }

func whyNoFeed(data, firstTag []byte) error {
	kind, _, _ := strings.Cut(http.DetectContentType(data), ";")
	switch {
	case !strings.HasPrefix(kind, "text/"):
		return fmt.Errorf("this is a binary file (%s), not a feed", kind)
	case !bytes.HasPrefix(trimStart(data), []byte("<")):
		// The text is not quoted, since error pages repeat the address that was asked for.
		return errors.New("this is plain text, not a feed, which would begin with < or {")
	case firstTag != nil && !isHTMLName(firstTag):
		return fmt.Errorf("this is XML but not a feed: its root element is %q", excerpt(string(firstTag)))
	case firstTag != nil || kind == "text/html":
		return ErrWebPage
	}
	return errTruncated
}

// walk visits the children of the root and of the channel.
func (o *outline) walk(visit func(element *markup.Element, isItem bool)) error {
	if o.root.Is("deleted-entry") {
		tombstone := o.scanner.Element(&o.root)
		if tombstone.Unclosed {
			return errTruncated
		}
		visit(&tombstone, false)
		return nil
	}
	var t markup.Token
	var element markup.Element
	items := 0
	for closed := o.root.SelfClosed; !closed; {
		switch {
		case !o.scanner.Next(&t):
			if o.scanner.GaveUp() {
				return errTangled
			}
			return errTruncated
		case t.Kind == markup.End:
			closed = bytes.EqualFold(t.Name, o.root.Name)
		case t.Kind != markup.Start:
		case o.format == formatRSS && t.Is("items"): // A wrapper that some publishers invent.
		case o.format == formatRSS && t.Is("channel"):
			if o.channel.Name == nil {
				o.channel = t
			}
		case o.isItem(&t):
			if items++; items > MaxItems {
				return errTooManyItems
			}
			element = o.item(&t)
			visit(&element, true)
		default:
			element = o.scanner.Element(&t)
			visit(&element, false)
		}
	}
	if o.format == formatRSS && o.channel.Name == nil {
		return errNoChannel
	}
	if items == 0 && o.mayBeNoFeed() {
		return errors.New("this is XML but not a feed: its <feed> has neither entries nor the Atom namespace")
	}
	return nil
}

// mayBeNoFeed is true of a root that only its entries can show to be Atom.
func (o *outline) mayBeNoFeed() bool {
	return o.root.Is("feed") && !bytes.Contains(o.root.Body, []byte("/Atom")) && !bytes.Contains(o.root.Body, []byte("/atom"))
}

func (o *outline) isItem(t *markup.Token) bool {
	name, ownPrefix := "item", corePrefix
	if o.format == formatAtom {
		name, ownPrefix = "entry", "atom"
	}
	if !t.Is(name) || len(t.Prefix()) == 0 {
		return t.Is(name)
	}
	if o.rootScope == nil {
		o.rootScope = new(scope).enterCore(&o.root)
	}
	prefix := o.rootScope.enter(t).usual(t.Prefix())
	return prefix == corePrefix || prefix == ownPrefix
}

// item reads an item. One that is left open runs to the next, or to the end of the feed.
func (o *outline) item(start *markup.Token) markup.Element {
	item := o.scanner.Element(start)
	if !item.Unclosed {
		return item
	}
	for t := (markup.Token{}); o.scanner.Next(&t); item.To = t.To {
		if t.Kind == markup.Start && o.isItem(&t) || t.Kind == markup.End && bytes.EqualFold(t.Name, o.root.Name) {
			o.scanner.Unread(&t)
			break
		}
	}
	item.Content = o.data[start.To:item.To]
	return item
}

func changesOnEveryBuild(t *markup.Token) bool {
	return t.Is("lastBuildDate") || t.Is("pubDate") || t.Is("updated") || t.Is("modified") || t.Is("date")
}
