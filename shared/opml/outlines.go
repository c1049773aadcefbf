package opml

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// A folder's name is part of each of its subscriptions, so it is bounded.
const (
	maxDepth = 8   // Of the nested folders that make it up.
	maxName  = 200 // Characters of each.
)

// outliner follows the outlines that are open.
type outliner struct {
	open  []string // For each, the folder of what is inside it.
	found []Subscription
}

// readOutlines uses an HTML tokenizer, because readers export bare ampersands,
// stray brackets and attributes in any case, and an XML parser stops at the first.
func readOutlines(text string) ([]Subscription, error) {
	var o outliner
	begun, ended, line := false, false, 1
	for tokens := html.NewTokenizer(strings.NewReader(text)); tokens.Next() != html.ErrorToken; {
		tokens.NextIsNotRawText()
		breaks := strings.Count(string(tokens.Raw()), "\n")
		switch token := tokens.Token(); {
		case token.Type == html.TextToken:
			o.spill(token.Data, line)
		case token.Type == html.CommentToken:
		case token.Data == "opml":
			begun, ended = true, token.Type != html.StartTagToken
		case token.Data == "outline" && token.Type == html.EndTagToken:
			o.leave()
		case token.Data == "outline":
			o.enter(token, line)
		}
		line += breaks
	}
	if !begun {
		return nil, errors.New("this is markup but not OPML; export the subscriptions from the reader, or add a single feed with feedwire feeds add")
	}
	if !ended {
		o.found = append(o.found, Subscription{Line: line, Problem: "the file ends before </opml>, so feeds may be missing; export it again"})
	}
	return o.found, nil
}

func (o *outliner) enter(outline html.Token, line int) {
	attribute := func(name string) string {
		if i := slices.IndexFunc(outline.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
			return strings.TrimSpace(outline.Attr[i].Val)
		}
		return ""
	}
	kind, address, folder := strings.ToLower(attribute("type")), attribute("xmlurl"), o.folder()
	isFeed := kind == "rss" || kind == "atom"
	if isFeed {
		address = cmp.Or(address, attribute("url"))
	}
	switch hasChildren := outline.Type == html.StartTagToken; {
	case address != "":
		category, _, _ := strings.Cut(attribute("category"), ",")
		o.found = append(o.found, subscribe(line, address, cmp.Or(folder, strings.Trim(category, "/ "))))
	case attribute("url")+attribute("htmlurl") != "" || isFeed && !hasChildren:
		o.found = append(o.found, Subscription{Line: line, Problem: "the outline has no xmlUrl, the address of its feed"})
	case len(o.open) < maxDepth:
		name := fmt.Sprintf("%.*s", maxName, cmp.Or(attribute("text"), attribute("title")))
		if folder != "" && name != "" {
			folder += "/"
		}
		folder += name
	}
	if outline.Type == html.StartTagToken {
		o.open = append(o.open, folder)
	}
}

func (o *outliner) leave() { o.open = o.open[:max(len(o.open)-1, 0)] }

// spill takes the rest of a tag that an unescaped quote and bracket ended early.
func (o *outliner) spill(text string, line int) {
	if strings.Contains(strings.ToLower(text), "xmlurl=") {
		o.found = append(o.found, Subscription{Line: line, Problem: "the outline is broken; write quotes and brackets in its text as &quot;, &lt; and &gt;"})
	}
	if strings.Contains(text, "/>") {
		o.leave()
	}
}

func (o *outliner) folder() string {
	if len(o.open) == 0 {
		return ""
	}
	return o.open[len(o.open)-1]
}
