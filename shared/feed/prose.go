package feed

import "github.com/feedwire/feedwire/shared/feed/internal/htmltext"

// prose is a body or a summary as the publisher wrote it.
type prose struct {
	source string
	isHTML bool
	base   base
}

func (p prose) isEmpty() bool { return p.source == "" }

// or returns p, or the other if p is empty.
func (p prose) or(other prose) prose {
	if p.isEmpty() {
		return other
	}
	return p
}

func (p prose) words() string {
	if p.isHTML {
		return htmltext.Words(p.source)
	}
	return htmltext.Collapse(p.source)
}

func (p prose) plain() string {
	if p.isHTML {
		return htmltext.Plain(p.source)
	}
	return p.source
}

// sanitised also returns the first picture. Unless the feed states a base,
// addresses are relative to the article's page, which the HTML was written for.
func (p prose) sanitised(page string) (html, image string) {
	if !p.isHTML {
		return htmltext.FromPlain(p.source), ""
	}
	base := p.base
	if !base.isStated() {
		base = base.at(page)
	}
	return htmltext.Sanitise(p.source, base.resolve)
}
