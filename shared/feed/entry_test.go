package feed_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/feed"
)

func TestTitles(t *testing.T) {
	for document, want := range map[string]string{
		rssItem(`<title>Peas & beans, a Q&A; R&D</title>`):                    "Peas & beans, a Q&A; R&D",
		rssItem(`<title>Caf&eacute;&nbsp;&ndash; open</title>`):               "Café – open",
		rssItem("<title>Pe\x01as&#8;&#xFFFE;\u009b &#27;[2J</title>"):         "Peas [2J",
		rssItem(`<title>Salt &amp;amp; pepper</title>`):                       "Salt & pepper",
		rssItem(`<title><![CDATA[It&#8217;s spring]]></title>`):               "It’s spring",
		rssItem(`<title>It&#146;s spring</title>`):                            "It’s spring",
		rssItem(`<title>1 < 2 and Vec&lt;T&gt;</title>`):                      "1 < 2 and Vec<T>",
		rssItem(`<title>Why &lt;br> matters</title>`):                         "Why <br> matters",
		rssItem(`<title>One&lt;br>two</title>`):                               "One two",
		rssItem(`<title>Why &lt;table&gt; suits</title>`):                     "Why <table> suits",
		rssItem(`<title>The &lt;em&gt;old&lt;/em&gt; pear</title>`):           "The old pear",
		rssItem("<title>\n The <b>old</b>\n pear </title>"):                   "The old pear",
		rssItem(`<media:title>Clip</media:title><title>Post</title>`):         "Post",
		rssItem(`<itunes:title>Pilot</itunes:title>`):                         "Pilot",
		rssItem(`<description>No title.</description>`):                       "",
		atomEntry(`<title>Use &lt;b&gt;this&lt;/b&gt;</title>`):               "Use <b>this</b>",
		atomEntry(`<title type="text">Write &amp;amp;</title>`):               "Write &amp;",
		atomEntry(`<title type="html">A &amp;lt; &lt;i>b&lt;/i></title>`):     "A < b",
		atomEntry(`<title type="xhtml"><div>A &lt;b> <b>c</b></div></title>`): "A <b> c",
		atomEntry(`<title type="xhtml"><x:div><x:b>A</x:b></x:div></title>`):  "A",
		atomEntry(`<title mode="base64">UGVhcw==</title>`):                    "Peas",
		jsonItems(`{"id": "1", "title": "A <b> \u001b c"}`):                   "A <b> c",
	} {
		if got := onlyEntry(t, document).Title; got != want {
			t.Errorf("%s\ntitle %q, want %q", document, got, want)
		}
	}
}

func TestLinks(t *testing.T) {
	const site = "https://blog.example.org"
	for document, want := range map[string]string{
		rssItem(`<link>/a</link>`):                                                    site + "/a",
		rssItem(`<link>a b</link>`):                                                   site + "/news/a%20b",
		rssItem(`<link>//cdn.example.org/a</link>`):                                   "https://cdn.example.org/a",
		rssItem(`<link> /a?b=1&copy=2&amp;d=3 </link>`):                               site + "/a?b=1&copy=2&d=3",
		rssItem(`<link href="/a"/>`):                                                  site + "/a",
		rssItem(`<atom:link href="/a"/>`):                                             site + "/a",
		rssItem(`<guid>` + site + `/a</guid>`):                                        site + "/a",
		rssItem(`<guid isPermaLink="false">` + site + `/a</guid>`):                    "",
		rssItem(`<guid>12</guid>`):                                                    "",
		rssItem("<guid>1</guid><link>Java\tScript:go()</link>"):                       "",
		atomEntry(`<link rel="self" href="/a.xml"/><link href="/a"/>`):                site + "/a",
		atomEntry(`<link type="application/pdf" href="/a.pdf"/><link href="/a"/>`):    site + "/a",
		atomEntry(`<id>1</id><link rel="replies" href="/a"/>`):                        "",
		atomEntry(`<id>` + site + `/a</id>`):                                          site + "/a",
		atomEntry(`<source><link href="/other"/></source><link href="/a"/>`):          site + "/a",
		atom(`<entry xml:base="/j/feed.xml"><link href="a"/></entry>`):                site + "/j/a",
		atom(`<entry xml:base="/j/"><link xml:base="2026/" href="a"/></entry>`):       site + "/j/2026/a",
		atom(`<entry xml:base="/log"><link href="#a"/></entry>`):                      site + "/log#a",
		`<rss xml:base="/j/"><channel><item><link>a</link></item></channel></rss>`:    site + "/j/a",
		`<rdf:RDF><channel/><item rdf:about="` + site + `/a"></item></rdf:RDF>`:       site + "/a",
		jsonItems(`{"id": "1", "url": "/a", "external_url": "https://far.example/"}`): site + "/a",
	} {
		if got := onlyEntry(t, document).URL; got != want {
			t.Errorf("%s\nurl %q, want %q", document, got, want)
		}
	}
}

func TestGUIDsStayAsWritten(t *testing.T) {
	expect(t, onlyEntry(t, atom(`<entry xml:base="/j/"><id> posts/é 1 </id></entry>`)).GUID, "posts/é 1")
	expect(t, onlyEntry(t, jsonItems(`{"id": 12345678901234567890}`)).GUID, "12345678901234567890")
	expect(t, onlyEntry(t, `<rdf:RDF><channel/><item rdf:about="urn:a"></item></rdf:RDF>`).GUID, "urn:a")
}

func TestTheFeedsAddressReachesNoItem(t *testing.T) {
	for _, secret := range []string{
		"https://example.org/feed?key=hunter2", "https://jo:hunter2@example.org/feed", "https://example.org/feeds/hunter2.xml",
	} {
		document := rss(`<link>` + secret + `</link>
			<item><guid>1</guid><link></link><enclosure url=""/><source url="` + secret + `">Us</source></item>
			<item><guid>2</guid><link>#top</link><description><![CDATA[<a href="">a</a><img src="#b"><a href="c">c</a>]]></description></item>
			<item xml:base=""><guid>3</guid><link>?p=3</link><itunes:image href="#"/></item>
			<item><guid>4</guid><link>` + secret + `#4</link></item>`)
		parsed, err := feed.Parse([]byte(document), feed.Source{URL: secret})
		if err != nil {
			t.Fatal(err)
		}
		if report, _ := json.Marshal(parsed.Report()); len(parsed.Entries) != 4 || strings.Contains(string(report), "hunter2") {
			t.Errorf("%s gives %s", secret, report)
		}
	}
}

func TestASecretFolderReachesNoItem(t *testing.T) {
	isSecret := func(address string) bool { return strings.Contains(address, "hunter2") }
	for address, want := range map[string]string{
		"https://example.org/hunter2/news/feed.xml": "",
		"https://example.org/hunter2/":              "",
		"https://example.org/news/feed?key=hunter2": "https://example.org/news/a",
	} {
		document := rss(`<link>.</link>
			<item><guid>1</guid><link>a</link><enclosure url="a.mp3"/><itunes:image href="../a.jpg"/></item>
			<item><guid>2</guid><link>/b</link></item>
			<item xml:base="c/"><guid>3</guid><link>?p=3</link><description><![CDATA[<img src="c.jpg">]]></description></item>
			<item><guid>4</guid><link>` + address + `</link></item>`)
		parsed, err := feed.Parse([]byte(document), feed.Source{URL: address, IsSecret: isSecret})
		if err != nil {
			t.Fatal(err)
		}
		if report, _ := json.Marshal(parsed.Report()); isSecret(string(report)) {
			t.Errorf("%s gives %s", address, report)
		}
		expect(t, []string{parsed.Entries[0].URL, parsed.Entries[1].URL}, []string{want, "https://example.org/b"})
	}
}

func TestWhatItemsInheritDoesNotMultiply(t *testing.T) {
	long := strings.Repeat("a", 100_000)
	for name, document := range map[string]string{
		"an author":         atom(`<author><name>` + long + `</name></author><entry><id>1</id></entry>`),
		"a JSON author":     `{` + jsonHeader + `, "authors": [{"name": "` + long + `"}], "items": [{"id": 1}]}`,
		"a base's path":     atom(`<entry xml:base="/` + long + `/"><link href="a"/></entry>`),
		"a base's login":    atom(`<entry xml:base="https://` + long + `@example.org/"><link href="a"/></entry>`),
		"a base's fragment": atom(`<entry xml:base="/#` + long + `"><id>1</id><link href="#"/></entry>`),
	} {
		if item, _ := json.Marshal(onlyEntry(t, document).Item()); len(item) > 1000 {
			t.Errorf("%s makes an item of %d bytes", name, len(item))
		}
	}
}

func TestOneArticleHasOneText(t *testing.T) {
	for _, document := range []string{
		rssItem(`<description>&lt;p>Peas &amp;amp; &lt;b>be&lt;/b>ans&lt;/p>&lt;p>1 &amp;lt; 2&lt;/p></description>`),
		rssItem(`<description><p>Peas &amp; beans</p>1 &lt; 2</description>`),
		rssItem(`<description>Other.</description><c:encoded xmlns:c="http://purl.org/rss/1.0/modules/content/">
			<![CDATA[<style>p{}</style>Peas&nbsp;&amp; beans<br>1 < 2]]></c:encoded>`),
		atomEntry("<content>Peas &amp; beans\n1 &lt; 2</content>"),
		atomEntry(`<content type="xhtml"><div><script/><p>Peas &amp; beans</p><![CDATA[1 < 2]]></div></content>`),
		atomEntry(`<summary type="html">Peas &amp;amp; beans 1 &amp;lt; 2</summary><content src="/a"/>`),
		atomEntry(`<media:group><media:description>Peas &amp; beans 1 &lt; 2</media:description></media:group>`),
		jsonItems(`{"id": "1", "content_text": "Peas & beans\n\n1 < 2"}`),
		jsonItems(`{"id": "1", "content_html": "<p>Peas &amp; beans<p>1 &lt; 2", "content_text": "Other."}`),
	} {
		if got := onlyEntry(t, document).Text(); got != "Peas & beans 1 < 2" {
			t.Errorf("%s\ntext %q", document, got)
		}
	}
}

func TestPlainTextBreaksOnlyAtBlocks(t *testing.T) {
	expect(t, feed.PlainText("<p>See <a>#<span>peas</span></a>\nand <i>more</i><br>now</p><ul><li>a<li>b</ul><pre>x\ny</pre><script>z</script>"),
		"See #peas and more\nnow\n\na\nb\n\nx\ny")
}

func TestContentIsSafeAndAbsolute(t *testing.T) {
	item := onlyEntry(t, rssItem(`<link>/posts/1/</link><description><![CDATA[<p onclick="x()"><script>x()</script>
<a href="javascript:x()">a</a> <a href="#note">b</a><img src="/p.gif" width="1"><img src="bay.jpg" alt="Bay: new?"><b>open]]></description>`)).Item()
	expect(t, item.Content, "<p>\n"+`a <a href="https://blog.example.org/posts/1/#note">b</a><img src="https://blog.example.org/p.gif" width="1"/>`+
		`<img src="https://blog.example.org/posts/1/bay.jpg" alt="Bay: new?"/><b>open</b></p>`)
	expect(t, item.Image, "https://blog.example.org/posts/1/bay.jpg")
	expect(t, onlyEntry(t, rssItem(`<description><iframe src="//tube.example/1">x</iframe></description>`)).Item().Content,
		`<a href="https://tube.example/1">https://tube.example/1</a>`)
	expect(t, onlyEntry(t, atomEntry("<content>&lt;b>\nx</content>")).Item().Content, "&lt;b&gt;<br/>x")
	expect(t, onlyEntry(t, rssItem(`<description>`+strings.Repeat("&lt;div>", 1000)+`Deep.</description>`)).Item().Content, "Deep.")
}

func TestLifecycle(t *testing.T) {
	type dates struct {
		Published, Modified, Expires time.Time
		Withdrawn                    bool
	}
	const first, second = "2026-03-01T09:00:00Z", "2026-03-02T09:00:00Z"
	element := func(namespace, name, text string) string {
		return `<n:` + name + ` xmlns:n="` + namespace + `">` + text + `</n:` + name + `>`
	}
	const dc, terms, age = "http://purl.org/dc/elements/1.1/", "http://purl.org/dc/terms/", "http://purl.org/atompub/age/1.0"
	const media = `xmlns:m="http://search.yahoo.com/mrss"`
	for fields, want := range map[string]dates{
		element(dc, "date", first): {Published: march(1)},
		element(dc, "date", first) + element("http://www.w3.org/2005/Atom", "updated", second):                     {Published: march(1), Modified: march(2)},
		element("http://purl.org/atom/ns#", "modified", second):                                                    {Modified: march(2)},
		element(terms, "modified", second):                                                                         {Modified: march(2)},
		`<dcterms:modified xmlns:dcterms="urn:other">` + second + `</dcterms:modified>`:                            {},
		element(terms, "valid", "start="+first+"; end="+second+"; scheme=W3C-DTF"):                                 {Expires: march(2)},
		element(terms, "valid", "start="+first):                                                                    {},
		element(age, "expires", second):                                                                            {Expires: march(2)},
		element(dc, "date", first) + element(age, "max-age", "86400000"):                                           {Published: march(1), Expires: march(2)},
		element("http://base.google.com/ns/1.0", "expiration_date", second):                                        {Expires: march(2)},
		element("http://base.google.com/ns/1.0", "expiration_date_time", second):                                   {Expires: march(2)},
		`<expirationDate>Mon, 02 Mar 2026 09:00:00 GMT</expirationDate>`:                                           {Expires: march(2)},
		`<m:status ` + media + ` state="deleted"/>`:                                                                {Withdrawn: true},
		`<m:status ` + media + ` state="blocked"/>`:                                                                {},
		`<m:content ` + media + `><m:status state="deleted"/></m:content>`:                                         {Withdrawn: true},
		`<m:group ` + media + `><m:content><m:status state="deleted"/></m:content><m:content url="/b"/></m:group>`: {},
	} {
		for _, document := range []string{rssItem(`<title>A</title>` + fields), atomEntry(`<title>A</title>` + fields)} {
			e := onlyEntry(t, document)
			if got := (dates{e.Published, e.Modified, e.Expires, e.Withdrawn}); got != want {
				t.Errorf("%s\ngot %v, want %v", document, got, want)
			}
		}
	}
	expect(t, onlyEntry(t, atomEntry(`<id>1</id><updated>`+second+`</updated>`)).Item(), feed.Item{GUID: "1", Modified: march(2)})
}

func TestTombstones(t *testing.T) {
	const namespace = `xmlns:t="http://purl.org/atompub/tombstones/1.0"`
	const one = `<t:deleted-entry ` + namespace + ` ref="a" when="2026-03-02T10:00:00+01:00"><t:comment>Oops</t:comment></t:deleted-entry>`
	const more = `<t:deleted-entry ` + namespace + ` ref="b"/><at:deleted-entry xmlns:at="urn:other" ref="c"/>`
	want := []feed.Tombstone{{Ref: "a", When: march(2)}, {Ref: "b"}}
	expect(t, parse(t, atom(one+more)).Tombstones, want)
	expect(t, parse(t, rss(one+more)).Tombstones, want)
	expect(t, parse(t, one).Tombstones, want[:1])
	expect(t, parse(t, `<deleted-entry xmlns="http://purl.org/atompub/tombstones/1.0" ref="b"/>`).Tombstones, want[1:])
}

func TestPodcastEpisode(t *testing.T) {
	item := onlyEntry(t, `<rss xmlns:i="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:p="https://podcastindex.org/namespace/1.0"><channel><item>
		<title>Pilot</title><category>Soil</category><category>Soil</category><comments>/talk</comments>
		<enclosure url="/1.mp3" type="audio/mpeg" length="31"/><enclosure url="/1.ogg" length="big"/>
		<i:author>Jo</i:author><i:duration>30:00</i:duration><i:image href="/1.jpg"/>
		<p:person role="host">Jo</p:person><p:person>Al</p:person>
		<p:value type="lightning"><p:valueRecipient split="9"/><i:note xml:lang="en">Thanks</i:note></p:value>
	</item></channel></rss>`).Item()
	expect(t, item, feed.Item{
		Title: "Pilot", Authors: []string{"Jo"}, Categories: []string{"Soil"}, Image: "https://blog.example.org/1.jpg",
		Enclosures: []feed.Enclosure{{URL: "https://blog.example.org/1.mp3", Type: "audio/mpeg", Length: 31}, {URL: "https://blog.example.org/1.ogg"}},
		Extensions: feed.Extensions{
			"item":   {"comments": "/talk"},
			"itunes": {"author": "Jo", "duration": "30:00", "image": map[string]any{"@href": "https://blog.example.org/1.jpg"}},
			"podcast": {
				"person": []any{map[string]any{"@role": "host", "#text": "Jo"}, "Al"},
				"value": map[string]any{
					"@type": "lightning", "valueRecipient": map[string]any{"@split": "9"},
					"itunes:note": map[string]any{"@xml:lang": "en", "#text": "Thanks"},
				},
			},
		},
	})
	expect(t, feed.Namespace("podcast"), "https://podcastindex.org/namespace/1.0")
}

func TestVideoEntry(t *testing.T) {
	item := onlyEntry(t, atom(`<author><name>Channel</name></author><entry><id>yt:video:1</id>
		<v:videoId xmlns:v="http://www.youtube.com/xml/schemas/2015">1</v:videoId>
		<media:group><media:title>Clip</media:title><media:content url="/v/1" type="application/x-shockwave-flash"/>
		<media:thumbnail url="/1.jpg"/><media:description>One
two</media:description></media:group></entry>`)).Item()
	expect(t, []any{item.Title, item.Summary, item.Image, item.Authors, item.Extensions["yt"]["videoId"], len(item.Enclosures)},
		[]any{"Clip", "One\ntwo", "https://blog.example.org/1.jpg", []string{"Channel"}, "1", 0})
}

func TestJSONItem(t *testing.T) {
	item := onlyEntry(t, `{`+jsonHeader+`, "items": [{"id": 1, "summary": "A < b", "content_text": "c", "tags": ["x"], "image": "/1.jpg",
		"date_published": "2026-03-01T10:00:00+01:00", "date_modified": "2026-03-02T09:00:00Z",
		"attachments": [{"url": "/1.mp3", "mime_type": "audio/mpeg", "size_in_bytes": "31"}],
		"_shop": {"price": 1e999, "sizes": [true, null]}, "_flag": 1}], "authors": [{"name": "Jo"}]}`).Item()
	expect(t, item, feed.Item{
		GUID: "1", Summary: "A < b", Content: "c", Authors: []string{"Jo"}, Categories: []string{"x"}, Image: "https://blog.example.org/1.jpg",
		Enclosures: []feed.Enclosure{{URL: "https://blog.example.org/1.mp3", Type: "audio/mpeg", Length: 31}},
		Extensions: feed.Extensions{"shop": {"price": "1e999", "sizes": []any{"true", ""}}, "flag": {"value": "1"}},
		Published:  march(1), Modified: march(2),
	})
}
