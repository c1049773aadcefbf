package page

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"github.com/feedwire/feedwire/shared/feed"
)

// The limits of one sitemap. The first two are those of sitemaps.org.
const (
	MaxSitemapSize = 50 << 20
	maxLocations   = 50_000
	maxNesting     = 32
)

// ErrNoSitemap is returned for a document of another kind.
var ErrNoSitemap = errors.New("this is not a sitemap")

// Location is one line of a sitemap.
type Location struct {
	URL       *url.URL
	Modified  time.Time
	IsSitemap bool
}

// ParseSitemap reads a sitemap or an index of them, in XML or as lines of text, gzipped or not.
func ParseSitemap(body []byte, address *url.URL) ([]Location, error) {
	var input io.Reader = bytes.NewReader(body)
	if bytes.HasPrefix(body, []byte("\x1f\x8b")) {
		var err error
		if input, err = gzip.NewReader(input); err != nil {
			return nil, fmt.Errorf("the sitemap is damaged: %w", err)
		}
	}
	text := bufio.NewReader(io.LimitReader(input, MaxSitemapSize))
	if start, _ := text.Peek(len("http")); string(start) == "http" {
		return listedLocations(text, address)
	}
	return markedLocations(text, address)
}

func listedLocations(text io.Reader, address *url.URL) (locations []Location, err error) {
	lines := bufio.NewScanner(text)
	for len(locations) < maxLocations && lines.Scan() {
		if target := resolve(address, strings.TrimSpace(lines.Text())); target != nil {
			locations = append(locations, Location{URL: target})
		}
	}
	return locations, lines.Err()
}

// markedLocations reads token by token, since the decoder's own skipping has no limit on depth.
func markedLocations(text io.Reader, address *url.URL) (locations []Location, err error) {
	decoder := xml.NewDecoder(text)
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel
	var open []string
	fields := map[string]string{}
	for len(locations) < maxLocations {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, token.Name.Local)
		case xml.CharData:
			if len(open) == 3 && (open[2] == "loc" || open[2] == "lastmod") && len(fields[open[2]]) <= 2*maxAddress {
				fields[open[2]] += string(token)
			}
		case xml.EndElement:
			if open = open[:len(open)-1]; len(open) == 0 {
				return locations, nil
			} else if len(open) == 1 {
				if target := resolve(address, strings.TrimSpace(fields["loc"])); target != nil {
					modified, _ := feed.ParseDate(fields["lastmod"])
					locations = append(locations, Location{URL: target, Modified: modified, IsSitemap: open[0] == "sitemapindex"})
				}
				clear(fields)
			}
		}
		switch {
		case len(open) == 0 && err != nil, len(open) > 0 && open[0] != "urlset" && open[0] != "sitemapindex":
			return nil, ErrNoSitemap
		case len(open) > maxNesting:
			return locations, errors.New("the sitemap is nested too deeply")
		case err != nil:
			return locations, fmt.Errorf("the sitemap is damaged: %w", err)
		}
	}
	return locations, nil
}
