package markup

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// HTML is the style of networks that take a subset of HTML.
var HTML = Style{Own: mendHTML, Text: html.EscapeString, Link: html.EscapeString, Mentions: true, Strict: true}

var markupOrStray = regexp.MustCompile(`&#?\w+;|</?[a-zA-Z]|[&<]`)

// mendHTML escapes an & or < that the operator meant as text.
func mendHTML(own string) string {
	return markupOrStray.ReplaceAllStringFunc(own, func(found string) string {
		if len(found) > 1 {
			return found
		}
		return html.EscapeString(found)
	})
}

// Visible returns what readers see of HTML whose line breaks count, and the
// addresses of the links whose text does not show them.
func Visible(markup string) (text string, hidden []string) {
	var visible strings.Builder
	var links []string
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if token.Type == html.TextToken {
			visible.WriteString(token.Data)
		} else if token.Data == "br" || token.Type == html.EndTagToken && (token.Data == "p" || token.Data == "li") {
			visible.WriteByte('\n')
		}
		for _, attribute := range token.Attr {
			if attribute.Key == "href" {
				links = append(links, attribute.Val)
			}
		}
	}
	text = strings.TrimSpace(visible.String())
	for _, link := range links {
		if !strings.Contains(text, link) {
			hidden = append(hidden, link)
		}
	}
	return text, hidden
}
