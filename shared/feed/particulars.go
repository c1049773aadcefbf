package feed

import (
	"html"
	"slices"
	"strings"
)

// Particulars is what a reader can see of an entry beside its title and text.
type Particulars struct {
	Labels []string // Its separate summary, authors and categories.
	Links  []string // In its body, as written.
	Media  []string // Its picture, and what its body embeds.
}

// Particulars is for telling whether an entry changed. It is much cheaper than Item.
func (e *Entry) Particulars() Particulars {
	p := Particulars{Labels: slices.Concat(e.authorNames(), e.categories), Media: []string{e.image, e.extensions.image()}}
	slices.Sort(p.Labels)
	if !e.content.isEmpty() {
		p.Labels = append(p.Labels, e.summary.words())
	}
	if body := e.body(); body.isHTML {
		p.Links, p.Media = quotedAfter(body.source, " href="), append(p.Media, quotedAfter(body.source, " src=")...)
	}
	return p
}

func quotedAfter(source, attribute string) (values []string) {
	for {
		_, rest, found := strings.Cut(source, attribute)
		if !found || rest == "" {
			return values
		}
		if source = rest; rest[0] == '"' || rest[0] == '\'' {
			var value string
			value, source, _ = strings.Cut(rest[1:], rest[:1])
			values = append(values, html.UnescapeString(value))
		}
	}
}
