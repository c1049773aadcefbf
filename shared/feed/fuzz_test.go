package feed_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"

	"github.com/feedwire/feedwire/shared/feed"
)

func seedDocuments() []string {
	fields, members := strings.Join(xmlFields, ""), "{"+strings.Join(jsonMembers, ",")+"}"
	return []string{
		rss(`<item>` + fields + `</item><image><url>a</url></image><item><guid>b</guid></item>`),
		atom(`<entry>` + fields + `</entry><author><name>Al</name></author><entry><id>b</id></entry>`),
		`<?xml version="1.0" encoding="latin1"?><rdf:RDF><channel/><item rdf:about="a"/><item><media:group><media:content url="a"/></media:group></item></rdf:RDF>`,
		jsonItems(members + `,null,{"id":"b","attachments":[{"url":"a"}]}`),
	}
}

func FuzzAbridge(f *testing.F) {
	for _, document := range seedDocuments() {
		f.Add([]byte(document), uint64(1))
	}
	f.Fuzz(func(t *testing.T, body []byte, known uint64) { checkAbridging(t, body, known) })
}

func FuzzParse(f *testing.F) {
	for _, document := range seedDocuments() {
		f.Add([]byte(document))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		parsed, err := feed.Parse(body, source)
		if err != nil {
			// Neither a panic nor a skeleton that gofeed rejects is the document's fault.
			if text := err.Error(); strings.HasPrefix(text, "the parser failed") || strings.HasPrefix(text, "reading ") {
				t.Fatal(err)
			}
			return
		}
		report := parsed.Report()
		if _, err := json.Marshal(report); err != nil {
			t.Fatal(err)
		}
		packed, err := cbor.Marshal(report)
		if err != nil {
			t.Fatal(err)
		}
		deep, _ := cbor.DecOptions{MaxNestedLevels: 3 * feed.MaxDepth}.DecMode()
		if err := deep.Unmarshal(packed, new(feed.Report)); err != nil {
			t.Fatal(err)
		}
		for _, item := range report.Items {
			checkIsText(t, item.Title+item.Summary+item.Content+item.URL+item.GUID)
			if strings.Contains(strings.ToLower(item.Content), "<script") {
				t.Fatalf("content %q", item.Content)
			}
		}
	})
}

func FuzzHTML(f *testing.F) {
	f.Add(`<base href="/a/"><link rel="alternate" type="application/rss+xml" href="b" title="c"><pre>d&#27;<br></pre><a href="/feed">e</a>`)
	f.Fuzz(func(t *testing.T, page string) {
		checkIsText(t, feed.PlainText(page))
		for _, link := range feed.Discover([]byte(page), source) {
			checkIsText(t, link.URL+link.Title)
		}
	})
}

func checkIsText(t *testing.T, text string) {
	t.Helper()
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		t.Fatalf("%q is not clean text", text)
	}
}
