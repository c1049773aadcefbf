package page

import (
	"cmp"
	"encoding/json"
	"html"
	"strings"
	"time"

	"github.com/feedwire/feedwire/shared/feed"
)

const summaryLength = 300

// AsFeed presents the page as a feed of one entry, whose content is then sanitised like any other's.
func (p *Page) AsFeed() (*feed.Feed, error) {
	entry := map[string]string{
		"id": p.URL, "url": p.URL, "title": p.Title, "image": p.Image,
		"summary": cmp.Or(p.Summary, label(Opening(p.Text, summaryLength))), "content_html": cmp.Or(p.HTML, paragraphs(p.Text)),
	}
	if !p.Published.IsZero() {
		entry["date_published"] = p.Published.Format(time.RFC3339)
	}
	document, err := json.Marshal(map[string]any{
		"version": "https://jsonfeed.org/version/1.1", "title": p.Title, "home_page_url": p.URL, "items": []any{entry},
	})
	if err != nil {
		return nil, err
	}
	parsed, err := feed.Parse(document, feed.Source{})
	if err == nil {
		parsed.Format = "page"
	}
	return parsed, err
}

// Item returns the page as users see it, without an ID.
func (p *Page) Item() feed.Item {
	if parsed, err := p.AsFeed(); err == nil && len(parsed.Entries) == 1 {
		return parsed.Entries[0].Item()
	}
	return feed.Item{GUID: p.URL, URL: p.URL, Title: p.Title}
}

// Opening returns a text's beginning of about limit bytes, and marks a cut.
func Opening(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	text, _ = Break(text, limit)
	return text + "…"
}

// Break splits off at most limit bytes, between two words if it can.
func Break(text string, limit int) (head, rest string) {
	if head = cut(text, limit); len(head) < len(text) {
		if space := strings.LastIndexAny(head, " \n"); space > limit/2 {
			return head[:space], text[space+1:]
		}
	}
	return head, text[len(head):]
}

func paragraphs(text string) string {
	return "<p>" + strings.ReplaceAll(html.EscapeString(text), "\n", "</p><p>") + "</p>"
}
