package feed

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// PageHubs returns the WebSub hubs and the self address that a web page declares.
// It reads only the head, since visitors can plant links in a body.
func PageHubs(page []byte, src Source) (hubs []string, self string) {
	page, err := charsetOf(page, src.ContentType).decode(page)
	if err != nil {
		return nil, ""
	}
	pageBase := baseOf(src)
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		tag := tokens.Token()
		if tag.Type != html.StartTagToken && tag.Type != html.SelfClosingTagToken {
			continue
		}
		if !slices.Contains(headElements, tag.DataAtom) {
			break
		}
		href := attributeOf(tag, "href")
		if href == "" {
			continue
		}
		href, relations := pageBase.resolve(href), strings.Fields(strings.ToLower(attributeOf(tag, "rel")))
		if tag.DataAtom == atom.Base && !pageBase.isStated() {
			pageBase = pageBase.at(href)
		}
		if slices.Contains(relations, "hub") {
			hubs = append(hubs, href)
		}
		if slices.Contains(relations, "self") {
			self = cmp.Or(self, href)
		}
	}
	return distinct(hubs), self
}

// Any other element begins the body, whether or not a tag says so.
var headElements = []atom.Atom{atom.Html, atom.Head, atom.Title, atom.Base, atom.Link, atom.Meta, atom.Style, atom.Script, atom.Noscript}
