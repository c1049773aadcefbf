package feed_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/feedwire/feedwire/shared/feed"
)

func TestWhatIsNoFeedNamesTheCause(t *testing.T) {
	whole := rssItem(`<title>Peas</title><description><![CDATA[Sown.]]></description>`)
	for name, test := range map[string]struct{ document, cause string }{
		"nothing":              {" \n", "empty"},
		"page":                 {"<!DOCTYPE html><html><body>Down</body></html>", "web page"},
		"page about feeds":     {"<html><body><rss><channel></channel></rss></body></html>", "web page"},
		"fragment of a page":   {"<h1>502 Bad Gateway</h1>", "web page"},
		"text":                 {"No such feed: /feed?key=hunter2", "plain text"},
		"text around markup":   {"Sorry: <p>down</p>", "plain text"},
		"gzip":                 {"\x1f\x8b\x08\x00\x00", "gzip"},
		"other XML":            {`<?xml version="1.0"?><Error><feed>gone</feed></Error>`, `"Error"`},
		"feed in name only":    {`<feed><error>try later</error></feed>`, "neither entries"},
		"no channel":           {`<rss/>`, "no <channel>"},
		"JSON error":           {`{"error": "rate limited"}`, "not a JSON Feed"},
		"JSON of an API":       {`{"version": "2", "items": []}`, "not a JSON Feed"},
		"JSON list":            {`[{"id": 1}]`, "not a JSON Feed"},
		"cut in an item":       {whole[:70], "cut off"},
		"cut in CDATA":         {strings.Split(whole, "]]>")[0], "cut off"},
		"cut after an item":    {strings.TrimSuffix(whole, "</channel></rss>"), "cut off"},
		"cut before the root":  {`<?xml version="1.0"?><rs`, "cut off"},
		"cut JSON":             {`{` + jsonHeader + `, "items": [{"id": "1"}`, "cut off"},
		"too large":            {strings.Repeat(" ", feed.MaxSize+1), "64 MiB"},
		"too many items":       {rss(strings.Repeat("<item/>", feed.MaxItems+1)), "50000 items"},
		"too many JSON items":  {jsonItems(strings.Repeat("{},", feed.MaxItems) + "{}"), "50000 items"},
		"too deep":             {rssItem(strings.Repeat("<a:b>", 101) + strings.Repeat("</a:b>", 101)), "100 levels"},
		"far too deep":         {rssItem(strings.Repeat("<a:b>", 1e5) + strings.Repeat("</a:b>", 1e5)), "nested"},
		"too deep JSON":        {jsonItems(strings.Repeat("[", 1e5)), "100 levels"},
		"endless open comment": {rss(strings.Repeat("<!-- ", 1e5)), "left open"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := feed.Parse([]byte(test.document), feed.Source{URL: "https://example.org/feed?key=hunter2"})
			if err == nil || !strings.Contains(err.Error(), test.cause) || strings.Contains(err.Error(), "hunter2") {
				t.Fatalf("error %v, want one about %q and without the key", err, test.cause)
			}
			expect(t, errors.Is(err, feed.ErrWebPage), test.cause == "web page")
		})
	}
}

func TestCharsets(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for name, test := range map[string]struct {
		before, header, title string
		encoding              encoding.Encoding
	}{
		"declared":              {`<?xml version="1.0" encoding="windows-1251"?>`, "", "Огород", charmap.Windows1251},
		"in single quotes":      {`<?xml version='1.0' encoding = 'KOI8-R'?>`, "", "Огород", charmap.KOI8R},
		"after a warning":       {"<b>Notice</b>: x\n" + `<?xml version="1.0" encoding="latin1"?>`, "", "Café’s", charmap.Windows1252},
		"header wins":           {`<?xml version="1.0" encoding="utf-8"?>`, "text/xml; charset=iso-8859-1", "Café", charmap.ISO8859_1},
		"both say the same":     {`<?xml version="1.0" encoding="latin1"?>`, "text/xml; charset=latin1", "Café", charmap.ISO8859_1},
		"mark wins":             {"\n\n", "text/xml; charset=iso-8859-1", "Café", unicode.UTF8BOM},
		"doubled parameter":     {"", "text/xml; charset=utf-8; charset=latin1", "Café", unicode.UTF8},
		"malformed header":      {"", "text/xml; charset=charset=utf-8", "Café", unicode.UTF8},
		"unknown label":         {`<?xml version="1.1" encoding="klingon"?>`, "", "Café", unicode.UTF8},
		"undeclared and late":   {"<!--" + strings.Repeat(" ", 5000) + "-->", "", "Café", unicode.UTF8},
		"UTF-16":                {`<?xml version="1.0" encoding="UTF-16"?>`, "", "Café", utf16},
		"UTF-16 without a mark": {`<?xml version="1.0"?>`, "text/xml; charset=utf-16be", "Café", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
		"falsely UTF-16":        {`<?xml version="1.0" encoding="utf-16"?>`, "", "Café", unicode.UTF8},
		"ISO-2022-JP":           {`<?xml version="1.0" encoding="ISO-2022-JP"?>`, "", "畑の日記", japanese.ISO2022JP},
		"Shift_JIS":             {`<?xml version="1.0" encoding="Shift_JIS"?>`, "", "畑の評価", japanese.ShiftJIS},
	} {
		t.Run(name, func(t *testing.T) {
			body, err := test.encoding.NewEncoder().String(test.before + rssItem("<title>"+test.title+"</title>"))
			if err != nil {
				t.Fatal(err)
			}
			parsed, err := feed.Parse([]byte(body), feed.Source{ContentType: test.header})
			if err != nil {
				t.Fatal(err)
			}
			expect(t, parsed.Entries[0].Title, test.title)
		})
	}
	expect(t, onlyEntry(t, "\ufeff\n"+jsonItems(`{"id": "1", "title": "Café"}`)).Title, "Café")
}

func TestOneFaultSparesTheRest(t *testing.T) {
	const first, last = `<item><title>A</title></item>`, `<item><title>C</title></item>`
	const firstJSON, lastJSON = `{"id": "a", "title": "A"},`, `,{"id": "c", "title": "C"}`
	for name, document := range map[string]string{
		"unclosed br":        rss(first + `<item><description>x<br>y</description><title>B</title></item>` + last),
		"unclosed enclosure": rss(first + `<item><enclosure url=a.mp3><title>B</title></item>` + last),
		"unclosed field":     rss(first + `<item><title>B<link>/b</link></item>` + last),
		"unclosed item":      rss(first + `<item><title>B</title>` + last),
		"no item is closed":  rss(`<item><title>A</title><item><title>B</title><item><title>C</title>`),
		"unclosed in channel": rss(`<link>/<atom:link href="/feed">` + first +
			`<item><title>B</title><link>/b</link></item>` + last),
		"stray end tag":        rss(first + `<item></p><title>B</title></item></div>` + last),
		"mixed case":           rss(first + `<ITEM><Title>B</TITLE></item>` + last),
		"wrapped items":        rss(`<items>` + first + `<item><title>B</title></item>` + last + `</items>`),
		"item in CDATA":        rss(first + `<item><description><![CDATA[</item><item>]]></description><title>B</title></item>` + last),
		"item in a comment":    rss(first + `<!-- <item><title>X</title></item> --><item><title>B</title></item>` + last),
		"item in an extension": rss(first + `<item><a:rel><item><title>X</title></item></a:rel><title>B</title></item>` + last),
		"odd names":            rss(first + `<item><é:ü a$="1"/><a:b:c/><x:y é="<"/><title>B</title></item>` + last),
		"bad date":             rss(first + `<item><title>B</title><pubDate>Invalid Date</pubDate></item>` + last),
		"empty item":           rss(first + `<item><title/></item><item><title>B</title></item>` + last),
		"junk around":          "[notice] x<br />\n" + rss(first+`<item><title>B</title></item>`+last) + "<script>x</script>\x00",
		"null item":            jsonItems(firstJSON + `null, 7, {"id": "b", "title": "B"}` + lastJSON),
		"null author":          jsonItems(firstJSON + `{"id": "b", "title": "B", "authors": [null]}` + lastJSON),
		"wrong kinds":          jsonItems(firstJSON + `{"id": "b", "tags": 3, "url": false, "author": "Jo", "title": "B"}` + lastJSON),
		"raw line break":       jsonItems(firstJSON + "{\"id\": \"b\", \"title\": \"B\n\",}" + lastJSON + ","),
	} {
		t.Run(name, func(t *testing.T) {
			var titles []string
			for _, entry := range parse(t, document).Entries {
				titles = append(titles, entry.Title)
			}
			expect(t, titles, []string{"A", "B", "C"})
		})
	}
}

func TestDeclaredEntitiesDoNothing(t *testing.T) {
	doctype := `<!DOCTYPE rss [<!ENTITY a "<item>x</item>"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "notes.txt">]>`
	expect(t, onlyEntry(t, doctype+rssItem(`<title>&b; &c;</title>`)).Title, "&b; &c;")
}

func TestDiscardedItemsLeaveGaps(t *testing.T) {
	document := rss(`<item/><item><title>B</title></item><item/>`)
	expect(t, onlyEntry(t, document).Position, 1)
	expect(t, parse(t, document).Report().Items, []feed.Item{{}, {Title: "B"}, {}})
}

func TestResultOutlivesTheBuffer(t *testing.T) {
	body := []byte(rssItem(`<description>Sown.</description><a:b>kept</a:b>`))
	parsed, err := feed.Parse(body, source)
	if err != nil {
		t.Fatal(err)
	}
	clear(body)
	expect(t, parsed.Entries[0].Item().Extensions, feed.Extensions{"a": {"b": "kept"}})
}

func TestChannelFields(t *testing.T) {
	for format, document := range map[string]string{
		"rss": rss(`<link>/</link><description>Beds &amp;amp; bays</description><language>en</language>
			<managingEditor>jo@example.org (Jo)</managingEditor><image><url>/logo.png</url><title>Logo</title></image>
			<link ` + atomNS + ` rel="self" href="feed.xml"/><a:link xmlns:a="http://www.w3.org/2005/Atom" rel="hub" href="https://hub.example/"/>`),
		"atom": `<feed ` + atomNS + ` xml:lang="en"><title>Allotment</title><subtitle>Beds &amp; bays</subtitle><logo>/logo.png</logo>
			<author><name>Jo</name></author><link rel="self" href="feed.xml"/><link href="/"/><link rel="hub" href="https://hub.example/"/></feed>`,
		"json": `{` + jsonHeader + `, "title": "Allotment", "home_page_url": "/", "description": "Beds & bays", "language": "en", "icon": "/logo.png",
			"author": {"name": "Jo"}, "feed_url": "feed.xml", "items": [],
			"hubs": [{"type": "rssCloud", "url": "https://cloud.example/"}, {"type": "WebSub", "url": "https://hub.example/"}]}`,
	} {
		f := parse(t, document)
		expect(t, append([]string{f.Format, f.Title, f.Link, f.Description, f.Language, f.Author, f.Image, f.Self}, f.Hubs...), []string{
			format, "Allotment", "https://blog.example.org/", "Beds & bays", "en", "Jo", "https://blog.example.org/logo.png",
			source.URL, "https://hub.example/",
		})
	}
}

func TestHints(t *testing.T) {
	hints := parse(t, rss(`<ttl>90</ttl><sy:updatePeriod> hourly </sy:updatePeriod><sy:updateFrequency>2</sy:updateFrequency>
		<skipHours><hour>24</hour><hour>3</hour><hour>99</hour></skipHours><skipDays><day>sunday</day></skipDays>
		<itunes:complete>Yes</itunes:complete>`)).Hints
	expect(t, hints, feed.Hints{
		TTL: 90 * time.Minute, UpdatePeriod: 30 * time.Minute, SkipHours: []int{0, 3}, SkipDays: []time.Weekday{time.Sunday}, Finished: true,
	})
	expect(t, hints.String(), "may be cached for 90m; updated every 30m; skip the UTC hours 0, 3; skip Sunday; finished")
	expect(t, parse(t, rss(`<ttl>-5</ttl><sy:updatePeriod>often</sy:updatePeriod>`)).Hints, feed.Hints{})
	expect(t, parse(t, `{`+jsonHeader+`, "expired": true, "items": []}`).Hints.Finished, true)
}

func TestWarnings(t *testing.T) {
	const sound = `<link>/a</link><atom:updated>2026-03-06T09:00:00Z</atom:updated>`
	expect(t, parse(t, rssItem(`<guid>1</guid>`+sound)).Warnings(), nil)
	for want, document := range map[string]string{
		"no items":                    rss(""),
		"no item has a modification":  rssItem(`<guid>1</guid>`),
		"2 of 2 items: a shared guid": rss(strings.Repeat(`<item><guid>1</guid>`+sound+`</item>`, 2)),
		"1 of 1 items: no guid":       rssItem(sound),
		`such as "soon"`:              rssItem(sound + `<pubDate>soon</pubDate>`),
		"either way round":            rssItem(sound + `<pubDate>03/04/2026</pubDate>`),
		"time zone is unknown":        rssItem(sound + `<pubDate>6 Mar 2026 09:00 XYZT</pubDate>`),
		`such as "rssCloud"`:          `{` + jsonHeader + `, "hubs": [{"type": "rssCloud"}], "items": []}`,
		"not valid UTF-8":             rssItem("<title>Caf\xe9</title>"),
		`"klingon" is unknown`:        `<?xml version="1.0" encoding="klingon"?>` + rssItem(sound),
	} {
		if got := strings.Join(parse(t, document).Warnings(), "\n"); !strings.Contains(got, want) {
			t.Errorf("warnings %q lack %q", got, want)
		}
	}
}
