package feed

import (
	"net/url"
	"slices"
	"strings"
)

// schemes are those that a reader may follow without running anything or opening a local file.
var schemes = []string{"https", "http", "ftp", "ftps", "gemini", "gopher", "magnet", "mailto", "ipfs", "ipns", "at", "nostr"}

// base is what relative addresses resolve against.
type base struct {
	url *url.URL // Nil if unknown.
	// feedURL is set while the base is the feed's own address, which may be secret.
	feedURL string
	// secretFolder is set if even the folder of that address is.
	secretFolder bool
}

// baseOf keeps only the folder of the feed's address, so that no reference can spell out the rest.
func baseOf(src Source) base {
	address, err := url.Parse(src.URL)
	if err != nil || address.Host == "" {
		return base{}
	}
	address.User = nil
	folder := address.ResolveReference(&url.URL{Path: "."})
	return base{url: folder, feedURL: src.URL, secretFolder: src.IsSecret != nil && src.IsSecret(folder.String())}
}

// isStated reports whether the document itself gave the base.
func (b base) isStated() bool { return b.url != nil && b.feedURL == "" }

// maxBaseLength keeps a base, which every link repeats, from multiplying a document's size.
const maxBaseLength = 1024

// at returns the base that an xml:base or an article's address sets.
func (b base) at(reference string) base {
	resolved := b.resolve(reference)
	address, err := url.Parse(resolved)
	if err != nil || address.Host == "" || len(resolved) > maxBaseLength {
		return b
	}
	return base{url: address}
}

var whiteSpace = strings.NewReplacer("\n", "", "\t", "", " ", "%20")

// resolve returns an absolute address where it can, and "" for one that is empty or unsafe.
func (b base) resolve(reference string) string {
	reference = whiteSpace.Replace(strings.TrimSpace(reference))
	if reference == "" || reference[0] == '#' && !b.isStated() {
		return ""
	}
	if end := strings.IndexAny(reference, ":/?#"); end > 0 && reference[end] == ':' {
		if scheme := strings.ToLower(reference[:end]); slices.Contains(schemes, scheme) {
			return scheme + reference[end:]
		}
		return ""
	}
	relative, err := url.Parse(reference)
	switch {
	case err != nil, b.secretFolder && reference[0] != '/':
		return ""
	case b.url == nil:
		return reference
	}
	return b.url.ResolveReference(relative).String()
}

// unlessFeed drops a link to the feed itself, which some publishers give for want of a page.
// An address that ends in a slash is usually the site's own as well, and stays unless it is secret.
func (b base) unlessFeed(link string) string {
	if page, _, _ := strings.Cut(link, "#"); page != "" && page == b.feedURL && (b.secretFolder || !strings.HasSuffix(page, "/")) {
		return ""
	}
	return link
}

// webAddress returns an id that is an HTTP address, and "" for any other.
func webAddress(id string) string {
	if strings.HasPrefix(id, "https://") || strings.HasPrefix(id, "http://") {
		return base{}.resolve(id)
	}
	return ""
}
