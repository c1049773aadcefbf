package feed_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/feedwire/feedwire/shared/feed"
)

var source = feed.Source{URL: "https://blog.example.org/news/feed.xml"}

const (
	atomNS     = `xmlns="http://www.w3.org/2005/Atom"`
	jsonHeader = `"version": "https://jsonfeed.org/version/1.1"`
)

func rss(inChannel string) string {
	return `<rss version="2.0"><channel><title>Allotment</title>` + inChannel + `</channel></rss>`
}

func rssItem(fields string) string { return rss(`<item>` + fields + `</item>`) }

func atom(inFeed string) string {
	return `<feed ` + atomNS + `><title>Allotment</title>` + inFeed + `</feed>`
}

func atomEntry(fields string) string { return atom(`<entry>` + fields + `</entry>`) }

func jsonItems(items string) string { return `{` + jsonHeader + `, "items": [` + items + `]}` }

func parse(t *testing.T, document string) *feed.Feed {
	t.Helper()
	parsed, err := feed.Parse([]byte(document), source)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func onlyEntry(t *testing.T, document string) *feed.Entry {
	t.Helper()
	entries := parse(t, document).Entries
	if len(entries) != 1 {
		t.Fatalf("%d entries, want 1", len(entries))
	}
	return &entries[0]
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func march(day int) time.Time { return time.Date(2026, 3, day, 9, 0, 0, 0, time.UTC) }

var article = strings.Repeat(`<p>Four pallets and some <a href="/wire">wire</a> make a bay that holds a whole season of clippings, `+
	`and it’s <em>easy</em> to open from the front when the time comes to turn the heap over.</p>`+"\n", 13)

// blog has items of 3 KB, numbered downwards from newest.
func blog(newest, items int) []byte {
	var list strings.Builder
	for n := newest; n > newest-items; n-- {
		fmt.Fprintf(&list, `
  <item>
    <title>Post %[1]d</title>
    <link>https://blog.example.org/posts/%[1]d</link>
    <guid isPermaLink="false">urn:post:%[1]d</guid>
    <pubDate>Fri, 06 Mar 2026 09:00:00 +0000</pubDate>
    <dc:creator>Jo</dc:creator>
    <category>compost</category>
    <description>How we built bay %[1]d.</description>
    <content:encoded><![CDATA[%[2]s]]></content:encoded>
  </item>`, n, article)
	}
	return []byte(`<?xml version="1.0" encoding="UTF-8"?>` + rss(list.String()))
}

// podcast has episodes of 2 KB.
func podcast(episodes int) []byte {
	var list strings.Builder
	for n := range episodes {
		fmt.Fprintf(&list, `
  <item>
    <title>Episode %[1]d</title>
    <guid isPermaLink="false">urn:episode:%[1]d</guid>
    <pubDate>Fri, 06 Mar 2026 09:00:00 GMT</pubDate>
    <enclosure url="https://cdn.example.org/%[1]d.mp3" type="audio/mpeg" length="31000000"/>
    <itunes:duration>1800</itunes:duration>
    <itunes:episode>%[1]d</itunes:episode>
    <itunes:explicit>false</itunes:explicit>
    <itunes:image href="https://cdn.example.org/%[1]d.jpg"/>
    <description><![CDATA[%[2]s]]></description>
  </item>`, n, article[:len(article)/13*8])
	}
	return []byte(rss(list.String()))
}
