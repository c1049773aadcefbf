package feed

import (
	"bytes"
	"fmt"
	"mime"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

type charset struct {
	name     string
	encoding encoding.Encoding
	unknown  string // A label that was passed over.
}

const utf8BOM = "\xef\xbb\xbf"

// charsetOf follows RFC 7303: the header, the declaration, then UTF-8. In decode a byte order mark outranks them.
func charsetOf(body []byte, contentType string) charset {
	found := charset{name: "utf-8", encoding: unicode.UTF8}
	_, parameters, _ := mime.ParseMediaType(contentType) // A malformed header names no charset.
	if !found.adopt(parameters["charset"]) {
		// A declaration that could be read as ASCII is not in UTF-16, whatever it says.
		if label := declaredCharset(body); !strings.HasPrefix(strings.ToLower(label), "utf-16") {
			found.adopt(label)
		}
	}
	return found
}

func (c *charset) adopt(label string) bool {
	if label == "" {
		return false
	}
	named, err := htmlindex.Get(label)
	if err != nil || named == encoding.Replacement {
		c.unknown = label
		return false
	}
	c.name, c.encoding = label, named
	return true
}

func declaredCharset(body []byte) string {
	if isJSON(body) {
		return ""
	}
	var t markup.Token
	for s := markup.NewScanner(body[:min(len(body), 4096)]); s.Next(&t) && formatOf(&t) == ""; {
		if t.Kind == markup.Comment && bytes.HasPrefix(body[t.From:], []byte("<?xml")) {
			return string(t.Attribute("encoding"))
		}
	}
	return ""
}

// decode returns a copy of the body in UTF-8.
func (c charset) decode(body []byte) ([]byte, error) {
	from := c.encoding
	if from == unicode.UTF8 {
		from = encoding.Nop // Invalid bytes stay, for Parse to warn of.
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(from.NewDecoder()), body)
	if err != nil {
		return nil, fmt.Errorf("the feed is not valid %s: %w", c.name, err)
	}
	return text, nil
}

// keepsASCII reports whether a byte that looks like punctuation always is.
func (c charset) keepsASCII() bool {
	_, singleByte := c.encoding.(*charmap.Charmap)
	return singleByte || c.encoding == unicode.UTF8
}

// trimStart skips what may precede a document.
func trimStart(text []byte) []byte {
	return bytes.TrimLeft(bytes.TrimPrefix(text, []byte(utf8BOM)), " \t\r\n")
}
