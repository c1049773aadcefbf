package page

import (
	"fmt"
	"slices"

	"github.com/andybalholm/cascadia"
	"github.com/zeebo/xxh3"
	"golang.org/x/net/html"
)

// Selection says in CSS selectors which part of a page is watched.
type Selection struct {
	Selector string // Empty selects the main content.
	Ignore   []string
}

// The main content goes by what elements say they are. A rule that weighed
// their text would pick another element whenever the text changed.
var (
	mainContent = cascadia.MustCompile(`main:not([hidden]), [role=main]:not([hidden])`)
	wholeBody   = cascadia.MustCompile(`body`)
	navigation  = cascadia.MustCompile(`nav, [role=navigation], [role=search], dialog, [role=dialog]`)
	margins     = cascadia.MustCompile(`header, footer, aside, [role=banner], [role=contentinfo], [role=complementary]`)
	sectioning  = cascadia.MustCompile(`article, section`)
	unseen      = cascadia.MustCompile(`script, style, noscript, template, svg, iframe, object, input, textarea, [hidden]`)
)

// Hash tells selections apart.
func (s Selection) Hash() uint64 { return xxh3.HashString(fmt.Sprintf("%q%q", s.Selector, s.Ignore)) }

// take returns the selected elements, and removes from the tree what does not count in them.
func (s Selection) take(root *html.Node) (parts []*html.Node, err error) {
	// Everything is matched before anything is removed, since selectors can count siblings.
	var unwanted []*html.Node
	for _, selector := range s.Ignore {
		ignored, err := cascadia.Compile(selector)
		if err != nil {
			return nil, fmt.Errorf("ignore: %w", err)
		}
		unwanted = append(unwanted, cascadia.QueryAll(root, ignored)...)
	}
	if s.Selector != "" {
		selector, err := cascadia.Compile(s.Selector)
		if err != nil {
			return nil, fmt.Errorf("selector: %w", err)
		}
		if parts = outermost(root, selector, nil); len(parts) == 0 {
			return nil, fmt.Errorf("the selector %.100q matches nothing on the page", s.Selector)
		}
	} else {
		if parts = outermost(root, mainContent, nil); len(parts) == 0 {
			parts = outermost(root, wholeBody, nil)
			unwanted = append(unwanted, slices.DeleteFunc(outermost(root, margins, nil), inSection)...)
		}
		for _, part := range parts {
			unwanted = outermost(part, navigation, unwanted)
		}
	}
	for _, part := range parts {
		unwanted = outermost(part, unseen, unwanted)
	}
	for _, node := range unwanted {
		if node.Parent != nil {
			node.Parent.RemoveChild(node)
		}
	}
	return slices.DeleteFunc(parts, func(part *html.Node) bool { return part.Parent == nil }), nil
}

// outermost appends the matches below a node, but not the matches within those.
func outermost(parent *html.Node, matches cascadia.Selector, found []*html.Node) []*html.Node {
	for node := range parent.ChildNodes() {
		if node.Type != html.ElementNode {
			continue
		}
		if matches(node) {
			found = append(found, node)
		} else {
			found = outermost(node, matches, found)
		}
	}
	return found
}

func inSection(node *html.Node) bool {
	for ancestor := range node.Ancestors() {
		if sectioning(ancestor) {
			return true
		}
	}
	return false
}
