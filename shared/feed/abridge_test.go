package feed_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/feedwire/feedwire/shared/feed"
)

func digest(document string) feed.Digest {
	return feed.Abridge([]byte(document), source, feed.Digest{}).Digest
}

func TestOnlyNewItemsAreKept(t *testing.T) {
	const a, b, c = `<item><guid>a</guid></item>`, `<item><guid>b</guid></item>`, `<item><guid>c</guid></item>`
	short := feed.Abridge([]byte(rss(c+a+`<ttl>5</ttl>`+b)), source, digest(rss(a+b)))
	expect(t, string(short.Body), rss(c+`<ttl>5</ttl>`))
	expect(t, short.Omitted, []bool{false, true, true})

	short = feed.Abridge([]byte(jsonItems(`{"id":1}, {"id":2}, {"id":3}, {"id":4}`)), source, digest(jsonItems(`{"id":2},{"id":4}`)))
	expect(t, string(short.Body), jsonItems(`{"id":1},{"id":3}`))
}

func TestAFirstFetchIsNotCopied(t *testing.T) {
	body := blog(3, 3)
	first := feed.Abridge(body, source, feed.Digest{})
	expect(t, &first.Body[0] == &body[0], true)
	expect(t, first.Omitted, []bool{false, false, false})
}

func TestARebuildIsNoChange(t *testing.T) {
	for before, after := range map[string]string{
		rss(`<lastBuildDate>1</lastBuildDate><pubDate>1</pubDate><dc:date>1</dc:date><item/>`): rss(
			"\n<lastBuildDate>2</lastBuildDate><pubDate>2</pubDate> <dc:date>2</dc:date><item/><!-- 3 ms -->") + "<!-- cached -->",
		atom(`<updated>1</updated><entry/>`): atom(`<updated>2</updated><entry/>`),
		jsonItems(`{"id":1}`):                jsonItems("\n" + `{"id":1} `),
		`<!DOCTYPE rss>` + rss(""):           `<!DOCTYPE rss>` + rss(""),
	} {
		if short := feed.Abridge([]byte(after), source, digest(before)); !short.Unchanged || short.Body != nil {
			t.Errorf("%s counts as changed", after)
		}
	}
}

func TestTheEnvelopeCounts(t *testing.T) {
	short := feed.Abridge([]byte(atom(`<at:deleted-entry ref="b"/><entry/>`)), source, digest(atom(`<entry/>`)))
	expect(t, string(short.Body), atom(`<at:deleted-entry ref="b"/>`))
}

func TestItemsChangeWithWhatTheyInherit(t *testing.T) {
	for before, after := range map[string]string{
		`<rss xmlns:a="urn:1"><channel><item/></channel></rss>`: `<rss xmlns:a="urn:2"><channel><item/></channel></rss>`,
		`<rss><channel xml:base="/1/"><item/></channel></rss>`:  `<rss><channel xml:base="/2/"><item/></channel></rss>`,
		atom(`<entry/><author><name>Jo</name></author>`):        atom(`<entry/><author><name>Al</name></author>`),
		rss(`<item/>`):  `<?xml version="1.0" encoding="latin1"?>` + rss(`<item/>`),
		jsonItems(`{}`): `{` + jsonHeader + `, "items": [{}], "authors": [{"name": "Jo"}]}`,
	} {
		expect(t, feed.Abridge([]byte(after), source, digest(before)).Omitted, []bool{false})
	}
	moved := feed.Source{URL: "https://other.example/feed"}
	expect(t, feed.Abridge([]byte(rss(`<item/>`)), moved, digest(rss(`<item/>`))).Omitted, []bool{false})
}

func TestUnsureDocumentsPassWhole(t *testing.T) {
	for _, document := range []string{
		`<!DOCTYPE rss>` + rssItem(""), `<?xml version="1.0" encoding="Shift_JIS"?>` + rssItem(""), "\xff\xfe<\x00",
		rss(`<item><item></item>`), rss(`<item><!-- </item>`), `<rss><channel><item/>`, `<html></html>`, `{"items": [{}]}`, "",
	} {
		short := feed.Abridge([]byte(document), source, digest(rssItem("")))
		if string(short.Body) != document || short.Digest.Items != nil || short.Omitted != nil || short.Unchanged {
			t.Errorf("%q gives %+v", document, short)
		}
	}
}

// itemsByHash parses an abridged document, and files its items under their hashes.
func itemsByHash(short feed.Abridged) (map[uint64]feed.Item, *feed.Feed, error) {
	parsed, err := feed.Parse(short.Body, source)
	if err != nil {
		return nil, nil, err
	}
	var included []uint64
	for i, hash := range short.Digest.Items {
		if !short.Omitted[i] {
			included = append(included, hash)
		}
	}
	items := map[uint64]feed.Item{}
	for _, entry := range parsed.Entries {
		items[included[entry.Position]] = entry.Item()
	}
	return items, parsed, nil
}

// checkAbridging omits the items whose bit is set in known, and compares the rest with the whole document's.
func checkAbridging(t rapid.TB, body []byte, known uint64) {
	whole := feed.Abridge(body, source, feed.Digest{})
	if whole.Digest.Items == nil {
		return
	}
	want, wantFeed, err := itemsByHash(whole)
	if err != nil {
		return // Past a limit that the splitter does not look at.
	}
	var last feed.Digest
	for i, hash := range whole.Digest.Items {
		if known>>(i%64)&1 == 1 {
			last.Items = append(last.Items, hash)
			delete(want, hash)
		}
	}
	short := feed.Abridge(body, source, last)
	got, gotFeed, err := itemsByHash(short)
	if err != nil {
		t.Fatalf("%q: %v", short.Body, err)
	}
	envelope := func(f *feed.Feed) []any {
		return []any{f.Format, f.Title, f.Link, f.Description, f.Author, f.Image, f.Self, f.Hubs, f.Hints, f.Tombstones}
	}
	if diff := cmp.Diff(want, got) + cmp.Diff(envelope(wantFeed), envelope(gotFeed)); diff != "" {
		t.Fatalf("%q reads differently from the whole:\n%s", short.Body, diff)
	}
}

var (
	xmlFields = []string{
		`<title>A &amp; b</title>`, `<title>1 < 2</title>`, `<guid>g</guid>`, `<id>i</id>`, `<link>a</link>`, `<link href="b" xml:base="c/"/>`,
		`<description><![CDATA[</item></entry><item>]]></description>`, `<content type="xhtml"><div>x<br></div></content>`,
		`<!-- </item> -->`, `<n:updated>2026-03-06</n:updated>`, `<n:x><item>y</item><entry/></n:x>`, `<author><name>Jo</name></author>`,
		`<enclosure url="e.mp3">`, `</p>`, "Caf\xe9", "\n", `<at:deleted-entry ref="g"/>`, `<ttl>5</ttl>`,
	}
	xmlFaults   = []string{`<item>`, `</entry>`, `<![CDATA[`, `]]>`, `<!--`, `-->`, `<`, `<a b="`, `</channel>`, `<link>`}
	jsonMembers = []string{
		`"id":1`, `"title":"A \"}],\\"`, `"url":"a"`, `"tags":7`, `"_x":{"items":[{}]}`, `"authors":[{"name":"Al"}]`, `"content_html":"<a href=b>c"`,
	}
)

func drawDocument(t *rapid.T) string {
	some := func(pieces []string, separator string) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5).Draw(t, "pieces"), separator)
	}
	fields := xmlFields
	if rapid.IntRange(0, 3).Draw(t, "faults") == 0 {
		fields = slices.Concat(xmlFields, xmlFaults)
	}
	list := func(open, end string, pieces []string, within, between string) string {
		items := make([]string, rapid.IntRange(1, 6).Draw(t, "items"))
		for i := range items {
			items[i] = open + some(pieces, within) + end
		}
		return strings.Join(items, between)
	}
	attributes := some([]string{` xml:base="/j/"`, ` xmlns:n="http://www.w3.org/2005/Atom"`, ` xmlns:n="urn:n"`}, "")
	switch rapid.SampledFrom([]string{"rss", "rdf", "atom", "json"}).Draw(t, "format") {
	case "rss":
		return fmt.Sprintf(`<rss><channel%s>%s</channel></rss>`, attributes, list("<item>", "</item>", fields, "", some(fields, "")))
	case "rdf":
		return fmt.Sprintf(`<rdf:RDF%s><channel>%s</channel>%s</rdf:RDF>`, attributes, some(fields, ""), list(`<item rdf:about="r">`, "</item>", fields, "", " "))
	case "atom":
		return fmt.Sprintf(`<feed %s%s>%s</feed>`, atomNS, attributes, list("<entry>", "</entry>", fields, "", some(fields, "")))
	}
	return fmt.Sprintf(`{%s, "items": [%s], %s}`, jsonHeader, list("{", "}", jsonMembers, ",", ", "), some(jsonMembers, ","))
}

func TestItemsReadAlikeAloneAndTogether(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		checkAbridging(t, []byte(drawDocument(t)), rapid.Uint64Range(0, 63).Draw(t, "known"))
	})
}

func TestCorpusReadsAlikeAbridged(t *testing.T) {
	for _, file := range readCorpus(t) {
		t.Run(file.File, func(t *testing.T) { checkAbridging(t, file.body, 0xaaaaaaaaaaaaaaaa) })
	}
}
