package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/feedwire/feedwire/shared/feed"
)

// describe reads what a page says about itself, and where it leads.
func (r *Reading) describe(root *html.Node, address *url.URL) {
	var base, canonical, heading string
	var links []string
	meta, linked := map[string]string{}, map[string]bool{"": true}
	for node := range root.Descendants() {
		var link string
		switch node.DataAtom {
		case atom.Title:
			if r.Title == "" && node.Namespace == "" {
				r.Title = labelOf(node)
			}
		case atom.H1:
			if heading == "" {
				heading = labelOf(node)
			}
		case atom.Base:
			base = cmp.Or(base, attribute(node, "href"))
		case atom.Meta:
			meta[strings.ToLower(cmp.Or(attribute(node, "name"), attribute(node, "property")))] = attribute(node, "content")
		case atom.Link:
			if hasRelation(node, "canonical") {
				canonical = attribute(node, "href")
			}
		case atom.A, atom.Area:
			if !hasRelation(node, "nofollow") {
				link, _, _ = strings.Cut(attribute(node, "href"), "#")
			}
		case atom.Frame:
			link = attribute(node, "src")
		}
		if !linked[link] && len(links) < maxLinks {
			linked[link], links = true, append(links, link)
		}
	}
	address = cmp.Or(resolve(address, base), address)
	r.Title = cmp.Or(r.Title, heading)
	r.Summary = label(cmp.Or(meta["description"], meta["og:description"]))
	r.Published, _ = feed.ParseDate(meta["article:published_time"])
	r.Canonical = resolve(address, canonical)
	if image := resolve(address, meta["og:image"]); image != nil {
		r.Image = image.String()
	}
	if strings.Contains(strings.ToLower(meta["robots"]), "nofollow") {
		return
	}
	for _, link := range links {
		if target := resolve(address, link); target != nil {
			r.Links = append(r.Links, target)
		}
	}
}

// resolve returns nil unless the reference leads to a web address of a usual length.
func resolve(base *url.URL, reference string) *url.URL {
	if reference == "" || len(reference) > maxAddress {
		return nil
	}
	target, err := base.Parse(reference)
	if err != nil || target.Scheme != "https" && target.Scheme != "http" || target.Host == "" || len(target.Path) > maxAddress {
		return nil
	}
	return target
}

func labelOf(node *html.Node) string {
	var text lines
	text.addNode(node, false)
	return label(text.String())
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

func hasRelation(node *html.Node, relation string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(attribute(node, "rel"))), relation)
}
