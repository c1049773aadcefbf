package main

import (
	"fmt"
	"html"
	"math/rand/v2"
	"strings"
	"time"
)

// shape is a kind of feed.
type shape struct {
	atom, podcast bool
	items         int
	itemBytes     int
}

// mixedShape gives 70% RSS of 60 KB, 25% Atom of 30 KB and 5% podcasts of 600 KB.
func mixedShape(feed int) shape {
	switch n := feed % 20; {
	case n == 0:
		return shape{podcast: true, items: 300, itemBytes: 2000}
	case n <= 5:
		return shape{atom: true, items: 20, itemBytes: 1500}
	default:
		return shape{items: 20, itemBytes: 3000}
	}
}

func smallShape(int) shape { return shape{items: 3, itemBytes: 500} }

// vocabulary is invented words, drawn as unevenly as those of a language.
var vocabulary = func() []string {
	random, words := rand.New(rand.NewPCG(1, 1)), make([]string, 20_000)
	for i := range words {
		for range 1 + random.IntN(3) + min(i/200, 1) {
			words[i] += string("tnshrdlcmwfgpb"[random.IntN(14)]) + string("eaoiu"[random.IntN(5)])
		}
	}
	return words
}()

type writer struct {
	*rand.Rand
	zipf *rand.Zipf
}

func (w writer) words(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = vocabulary[w.zipf.Uint64()]
	}
	return strings.Join(words, " ")
}

func (w writer) article(site string, size int) string {
	var out strings.Builder
	for out.Len() < size-150 {
		fmt.Fprintf(&out, `<p>%s <a href="%s/tag/%d">%s</a>, %s <em>%s</em>.</p>`, w.words(16), site, w.IntN(99), w.words(2), w.words(14), w.words(1))
	}
	return out.String()
}

// epoch is the date of each feed's last item before the first round.
var epoch = time.Now().UTC().Add(-24 * time.Hour).Truncate(time.Second)

// item renders a feed's nth item, the same each time. Those up to zero are there from the start.
func (s shape) item(site string, feed, n int) string {
	random := rand.New(rand.NewPCG(uint64(feed), uint64(n)))
	w := writer{random, rand.NewZipf(random, 1.1, 3, uint64(len(vocabulary)-1))}
	link, title := fmt.Sprintf("%s/%d/post/%d", site, feed, n+1000), w.words(7)
	date := epoch.Add(time.Duration(min(n, 0))*31*time.Hour + time.Duration(max(n, 0))*time.Minute)
	switch {
	case s.atom:
		return fmt.Sprintf(`<entry><id>%s</id><title>%s</title><link href="%[1]s"/><published>%[3]s</published><updated>%[3]s</updated><author><name>%s</name></author><content type="html">%s</content></entry>`+"\n",
			link, title, date.Format(time.RFC3339), w.words(2), html.EscapeString(w.article(site, (s.itemBytes-330)*5/6)))
	case s.podcast:
		return fmt.Sprintf(`<item><guid isPermaLink="false">%016x</guid><title>%s</title><link>%s</link><pubDate>%s</pubDate><enclosure url="%[3]s.mp3" type="audio/mpeg" length="%[5]d"/><itunes:duration>%d</itunes:duration><itunes:explicit>false</itunes:explicit><description><![CDATA[%s]]></description></item>`+"\n",
			w.Uint64(), title, link, date.Format(time.RFC1123Z), w.IntN(1e8), w.IntN(5000), w.article(site, s.itemBytes-450))
	default:
		return fmt.Sprintf(`<item><guid>%s</guid><title>%s</title><link>%[1]s</link><pubDate>%[3]s</pubDate><dc:creator>%s</dc:creator><category>%s</category><description>%s</description><content:encoded><![CDATA[%s]]></content:encoded></item>`+"\n",
			link, title, date.Format(time.RFC1123Z), w.words(2), w.words(1), w.words(25), w.article(site, s.itemBytes-520))
	}
}

func (s shape) envelope(site string, feed int, built time.Time, extra string) (head, tail string) {
	if s.atom {
		return fmt.Sprintf(`<?xml version="1.0" encoding="utf-8"?><feed xmlns="http://www.w3.org/2005/Atom" xmlns:atom="http://www.w3.org/2005/Atom"><id>%s/%d</id><title>Feed %[2]d</title><link href="%[1]s/"/><updated>%[3]s</updated>%s`,
			site, feed, built.Format(time.RFC3339), extra), "</feed>"
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="utf-8"?><rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel><title>Feed %d</title><link>%s/</link><description>A feed</description><lastBuildDate>%s</lastBuildDate>%s`,
		feed, site, built.Format(time.RFC1123Z), extra), "</channel></rss>"
}
