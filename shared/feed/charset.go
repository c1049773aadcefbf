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
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

type charset struct {
	name     string
	encoding encoding.Encoding
	unknown  string // A label that was passed over.
}

const utf8BOM = "\xef\xbb\xbf"

var utf8Charset = charset{name: "utf-8", encoding: unicode.UTF8}

// signatures are the byte order marks, and the first bytes of XML in UTF-16 (XML 1.0, appendix F).
var signatures = []struct {
	start string
	charset
}{
	{utf8BOM, utf8Charset},
	{"\xff\xfe\x00\x00", charset{name: "utf-32le", encoding: utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)}},
	{"\x00\x00\xfe\xff", charset{name: "utf-32be", encoding: utf32.UTF32(utf32.BigEndian, utf32.UseBOM)}},
	{"\xff\xfe", charset{name: "utf-16le", encoding: unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}},
	{"\xfe\xff", charset{name: "utf-16be", encoding: unicode.UTF16(unicode.BigEndian, unicode.UseBOM)}},
	{"<\x00?\x00", charset{name: "utf-16le", encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}},
	{"\x00<\x00?", charset{name: "utf-16be", encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}},
}

// charsetOf follows RFC 7303: the byte order mark, the header, the declaration, then UTF-8.
func charsetOf(body []byte, contentType string) charset {
	for _, signature := range signatures {
		if bytes.HasPrefix(body, []byte(signature.start)) {
			return signature.charset
		}
	}
	found := utf8Charset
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
	if c.encoding == unicode.UTF8 {
		return bytes.Clone(body), nil
	}
	text, err := c.encoding.NewDecoder().Bytes(body)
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
