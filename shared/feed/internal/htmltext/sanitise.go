package htmltext

import (
	"regexp"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/feedwire/feedwire/shared/feed/htmlcost"
	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.UGCPolicy()
	p.RequireNoFollowOnLinks(false)
	p.AllowAttrs("src").OnElements("audio", "video", "source")
	p.AllowAttrs("controls").OnElements("audio", "video")
	p.AllowAttrs("poster").Matching(regexp.MustCompile(`^https?://`)).OnElements("video")
	p.AllowAttrs("type").OnElements("source")
	// The stock pattern loses any description with a colon or a question mark.
	p.AllowAttrs("alt").OnElements("img")
	return p
})

// Sanitise returns balanced HTML with nothing that can run, its addresses
// passed through resolve, and the address of its first picture. Of HTML that
// is too tangled to parse, it keeps the words.
func Sanitise(page string, resolve func(string) string) (safe, image string) {
	if htmlcost.Excessive(page) {
		return FromPlain(Plain(page)), ""
	}
	nodes, err := html.ParseFragment(strings.NewReader(page), &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div})
	if err != nil {
		return FromPlain(Plain(page)), ""
	}
	root := &html.Node{Type: html.DocumentNode}
	for _, node := range nodes {
		root.AppendChild(node)
	}
	for node := range root.Descendants() {
		if node.DataAtom == atom.Iframe {
			turnIntoLink(node, resolve)
		}
		for i, attribute := range node.Attr {
			switch attribute.Key {
			case "href", "src", "poster", "cite":
				node.Attr[i].Val = resolve(attribute.Val)
				if image == "" && attribute.Key == "src" && isPicture(node) {
					image = node.Attr[i].Val
				}
			}
		}
	}
	var balanced strings.Builder
	if err := html.Render(&balanced, root); err != nil {
		return FromPlain(Plain(page)), image
	}
	return strings.TrimSpace(markup.Clean(policy().Sanitize(balanced.String()))), image
}

// turnIntoLink keeps an embedded player, often all that a post holds, within reach.
func turnIntoLink(frame *html.Node, resolve func(string) string) {
	for _, attribute := range frame.Attr {
		if address := resolve(attribute.Val); attribute.Key == "src" && address != "" {
			frame.Data, frame.DataAtom, frame.Attr = "a", atom.A, []html.Attribute{{Key: "href", Val: address}}
			frame.FirstChild, frame.LastChild = nil, nil
			frame.AppendChild(&html.Node{Type: html.TextNode, Data: address})
			return
		}
	}
}

// isPicture tells an illustration from a tracking pixel or an emoji.
func isPicture(node *html.Node) bool {
	for _, attribute := range node.Attr {
		tiny := (attribute.Key == "width" || attribute.Key == "height") && len(strings.TrimSuffix(attribute.Val, "px")) == 1
		emoji := attribute.Key == "class" && (strings.Contains(attribute.Val, "emoji") || strings.Contains(attribute.Val, "smiley"))
		if tiny || emoji {
			return false
		}
	}
	return node.DataAtom == atom.Img
}

// FromPlain returns HTML that shows the text with its line breaks.
func FromPlain(text string) string {
	return strings.ReplaceAll(html.EscapeString(text), "\n", "<br/>")
}
