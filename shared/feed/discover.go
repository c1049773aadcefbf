package feed

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

// Link is a feed that a web page points to.
type Link struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	Type  string `json:"type,omitempty"`
}

var (
	commentsAddress = regexp.MustCompile(`(?i)[/=_.-]comments([/._&?-](feed|rss|atom|default|xml|json)|/?$)|[?&]withcomments=`)
	commentsTitle   = regexp.MustCompile(`(?i)^comments( (on|for)\b|$)|\bcomments? (feed|rss|atom|\()|[-–»:|] comments$|\b(recent|latest|all) comments|` +
		`kommentar(e zu|e für|-feed)|(flux|fil) des commentaires|commentaires (sur|pour)|feed de (los )?coment[aá]rios|comentarios (en|para)|feed dei commenti`)
	feedAddress = regexp.MustCompile(`(?i)(/(feed|rss2?|atom)/?|\.(rss|atom)|/(feed|rss2?|atom|index)\.xml|/feed\.json)(\?.*)?$`)
)

func isFeedType(mediaType string) bool {
	mediaType, _, _ = strings.Cut(strings.ToLower(mediaType), ";")
	return slices.Contains([]string{
		"application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json",
	}, strings.TrimSpace(mediaType))
}

// Discover returns the feeds that a page declares, in its order, or else those
// of its own site that it links to. Feeds of comments are left out.
func Discover(page []byte, src Source) []Link {
	page, err := charsetOf(page, src.ContentType).decode(page)
	if err != nil {
		return nil
	}
	site := baseOf(src)
	pageBase := site
	var declared, linked []Link
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		tag := tokens.Token()
		attribute := func(name string) string { return attributeOf(tag, name) }
		if attribute("href") == "" {
			continue
		}
		link := Link{URL: pageBase.resolve(attribute("href")), Title: attribute("title"), Type: attribute("type")}
		switch {
		case tag.DataAtom == atom.Base && !pageBase.isStated():
			pageBase = pageBase.at(link.URL)
		case commentsAddress.MatchString(link.URL) || commentsTitle.MatchString(link.Title):
		case tag.DataAtom == atom.Link && declaresFeed(attribute("rel"), link):
			declared = append(declared, link)
		case tag.DataAtom == atom.A && feedAddress.MatchString(link.URL) && site.sameHost(link.URL):
			linked = append(linked, link)
		}
	}
	if declared == nil {
		declared = linked
	}
	return distinctBy(declared, func(link Link) string { return link.URL })
}

func attributeOf(tag html.Token, name string) string {
	if i := slices.IndexFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return strings.TrimSpace(markup.Clean(tag.Attr[i].Val))
	}
	return ""
}

// declaresFeed asks more of the vaguer types, which also announce APIs and sitemaps.
func declaresFeed(rel string, link Link) bool {
	relations := strings.Fields(strings.ToLower(rel))
	vague := slices.Contains([]string{"", "text/xml", "application/xml", "application/json"}, strings.ToLower(link.Type))
	return slices.Contains(relations, "feed") && cmp.Or(link.Type, "text/html") != "text/html" ||
		slices.Contains(relations, "alternate") && (isFeedType(link.Type) || vague && feedAddress.MatchString(link.URL))
}

func (b base) sameHost(address string) bool {
	other := baseOf(Source{URL: address})
	return other.url == nil || b.url != nil && strings.EqualFold(other.url.Host, b.url.Host)
}
