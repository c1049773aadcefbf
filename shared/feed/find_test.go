package feed_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/shared/feed"
)

func announce(href, title string) string {
	return `<link rel="alternate" type="application/rss+xml" href="` + href + `" title="` + title + `">`
}

func TestDiscover(t *testing.T) {
	for page, want := range map[string][]string{
		announce("/feed/", "Posts") + announce("/feed/", "Again") + `<a href="/rss">RSS</a>`:     {"/feed/"},
		`<base href="/blog/"><LINK REL="Alternate Home" TYPE="application/atom+xml" HREF=a.xml>`: {"/blog/a.xml"},
		announce("/comments/feed/", "") + announce("/?feed=comments-rss2", ""):                   nil,
		announce("/1/feed/", "Blog » Peas Comments Feed") + announce("/c", "Comments on: Peas"):  nil,
		announce("/feeds/1/comments/default", "") + announce("/comment/feed", "Comment pieces"):  {"/comment/feed"},
		`<link rel="alternate" type="application/json" href="/wp-json/wp/v2/pages/2">`:           nil,
		`<link rel="alternate" type="application/json" href="/feed.json">`:                       {"/feed.json"},
		`<a href="https://far.example/feed">Friend</a><a href="/index.xml">RSS</a>`:              {"/index.xml"},
		announce("javascript:x()", "") + announce("", ""):                                        nil,
	} {
		var got []string
		for _, link := range feed.Discover([]byte(page), source) {
			got = append(got, strings.TrimPrefix(link.URL, "https://blog.example.org"))
		}
		expect(t, got, want)
	}
}

func TestFind(t *testing.T) {
	const origin = "https://blog.example.org"
	site := map[string]string{
		"/rss":        rssItem(`<guid>1</guid>`),
		"/atom":       atomEntry(`<id>1</id><updated>2026-03-06</updated>`),
		"/talk":       `<feed ` + atomNS + `><title>Comments for Allotment</title><entry><id>1</id><updated>2026-03-06</updated></entry></feed>`,
		"/both":       `<html>` + announce("/gone", "") + announce("/rss", "") + announce("/atom", ""),
		"/with-talk":  `<html>` + announce("/talk", "") + announce("/rss", ""),
		"/only-gone":  `<html>` + announce("/gone", ""),
		"/only-pages": `<html>` + announce("/only-pages", ""),
		"/none":       `<html>`,
	}
	get := func(_ context.Context, url string) ([]byte, feed.Source, error) {
		body, ok := site[strings.TrimPrefix(url, origin)]
		if !ok {
			return nil, feed.Source{}, errors.New("not found")
		}
		return []byte(body), feed.Source{URL: url}, nil
	}
	for start, want := range map[string]string{"/rss": "/rss", "/both": "/atom", "/with-talk": "/rss"} {
		found, src, err := feed.Find(t.Context(), origin+start, get)
		if err != nil || src.URL != origin+want || len(found.Entries) != 1 {
			t.Errorf("%s leads to %s, %v; want %s", start, src.URL, err, want)
		}
	}
	for start, cause := range map[string]string{"/gone": "not found", "/only-gone": "not found", "/only-pages": "cannot be used", "/none": "names no feed"} {
		if _, _, err := feed.Find(t.Context(), origin+start, get); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v, want %q", start, err, cause)
		}
	}
}
