package htmltext

import (
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

var closingOrVoidTag = regexp.MustCompile(`(?i)</([a-z][a-z0-9]*)\s*>|\S<(br)>|<(br)\s*/>|<(img)\s+\w+=`)

// Label reads a title or a name that may or may not be HTML, as in RSS. Only
// a closed HTML element counts as markup, so "Vec<T>" and "the <table> tag" stay whole.
func Label(text string) string {
	if strings.IndexByte(text, '<') >= 0 {
		for _, tag := range closingOrVoidTag.FindAllStringSubmatch(text, 8) {
			if atom.Lookup([]byte(strings.ToLower(strings.Join(tag[1:], "")))) != 0 {
				return Words(text)
			}
		}
	}
	return Collapse(markup.Clean(markup.Unescape(text)))
}
