// Package page reads web pages, robots.txt files and sitemaps, and says which
// addresses belong to a site. It does no I/O.
package page

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/feed/htmlcost"
)

const (
	// MaxSize is the limit of a page in bytes, after decompression.
	MaxSize = 8 << 20
	// Accept is the header that asks for a page.
	Accept = "text/html, application/xhtml+xml, */*;q=0.5"

	// maxTags bounds a page's tree, which costs far more in memory than in bytes.
	maxTags  = 500_000
	maxLinks = 50_000
	// Changes beyond maxText are noticed, but cannot be shown.
	maxText = 1 << 20
	maxHTML = 512 << 10
)

// ErrEmpty is the Fault of a page with no text to compare.
var ErrEmpty = errors.New("the page has no text; feedwire does not run scripts")

// Page is the watched part of a web page.
type Page struct {
	URL       string    `cbor:"1,keyasint,omitempty"`
	Title     string    `cbor:"2,keyasint,omitempty"`
	Summary   string    `cbor:"3,keyasint,omitempty"` // The page's own description.
	Image     string    `cbor:"4,keyasint,omitempty"`
	Published time.Time `cbor:"5,keyasint,omitzero"`

	Hash uint64 `cbor:"6,keyasint,omitempty"` // Equal for two versions that say the same.
	Text string `cbor:"7,keyasint,omitempty"` // A line for each block.
	HTML string `cbor:"8,keyasint,omitempty"` // Not sanitised. It may be left out.
}

// Reading is all that a document gave.
type Reading struct {
	Page
	IsHTML    bool
	Links     []*url.URL // Those that a crawler may follow, from the whole page.
	Canonical *url.URL
	// Fault says why there is no text to compare. The links are good all the same.
	Fault error
}

// Read takes the selected text from HTML. Other text is taken whole, and any other file is compared by its bytes.
func Read(body []byte, src feed.Source, selection Selection) (r Reading, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			r, err = Reading{}, fmt.Errorf("internal error on this page: %.200v", cause)
		}
	}()
	if len(body) > MaxSize {
		return Reading{}, fmt.Errorf("the page is larger than the limit of %d MiB", MaxSize>>20)
	}
	address, err := url.Parse(src.URL)
	if err != nil {
		return Reading{}, errors.New("not a valid URL")
	}
	address.User = nil
	r.URL = address.String()
	mediaType, _, _ := mime.ParseMediaType(cmp.Or(src.ContentType, http.DetectContentType(body)))
	switch {
	case strings.Contains(mediaType, "html"), src.ContentType == "" && mediaType == "text/plain" && bytes.Contains(body, []byte("</")):
		err = r.readHTML(decode(body, src.ContentType), address, selection)
	case selection.Selector != "":
		r.Fault = fmt.Errorf("the page is %.60s, so the selector cannot match", cmp.Or(mediaType, "not HTML"))
	case len(body) == 0, strings.HasPrefix(mediaType, "text/"), strings.HasSuffix(mediaType, "json"), strings.HasSuffix(mediaType, "xml"):
		var text lines
		text.addPreformatted(decode(body, src.ContentType))
		r.setText(text.String())
	default:
		r.Hash = xxh3.Hash(body)
		r.Text = fmt.Sprintf("A file of %d bytes, with the checksum %016x", len(body), r.Hash)
	}
	r.Title = cmp.Or(r.Title, label(strings.Trim(path.Base(address.Path), "/.")), address.Host)
	return r, err
}

func decode(body []byte, contentType string) string {
	encoding, name, certain := charset.DetermineEncoding(body, contentType)
	// The guess looks only at the beginning.
	if (!certain || name == "utf-8") && utf8.Valid(body) {
		return strings.TrimPrefix(string(body), "\ufeff")
	}
	text, _ := encoding.NewDecoder().Bytes(body) // These decoders replace what they cannot read.
	return string(text)
}

func (r *Reading) readHTML(source string, address *url.URL, selection Selection) error {
	if strings.Count(source, "<") > maxTags {
		return fmt.Errorf("the page has more than the limit of %d tags", maxTags)
	}
	if htmlcost.Excessive(source) {
		return errors.New("the page leaves too many tags open to be read")
	}
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return fmt.Errorf("the page cannot be read: %w", err)
	}
	r.IsHTML = true
	r.describe(root, address)
	parts, err := selection.take(root)
	if r.Fault = err; err != nil {
		return nil //nolint:nilerr // A Fault leaves the links usable.
	}
	var text lines
	var markup strings.Builder
	for _, part := range parts {
		text.addNode(part, false)
		text.endLine()
		if markup.Len() <= maxHTML {
			_ = html.Render(&markup, part) // It fails only on a tree that the parser does not make.
		}
	}
	if r.setText(text.String()); markup.Len() <= maxHTML {
		r.HTML = markup.String()
	}
	return nil
}

func (r *Reading) setText(text string) {
	if text == "" {
		r.Fault = ErrEmpty
	}
	r.Hash, r.Text = hashOf(text), cut(text, maxText)
}
