package page

import (
	"bytes"
	"compress/gzip"
	"errors"
	"net/url"
	"testing"
	"time"
	"unicode/utf8"
)

var home = &url.URL{Scheme: "https", Host: "example.org", Path: "/"}

const sampleRobots = `Disallow: /outside
User-agent: *
Disallow: /

User-agent: other
User-agent: FeedWire/1
Disallow: /a # comment
Allow: /a/open
Disallow: /*.php$
Crawl-delay: 1.5
Sitemap: https://example.org/map.xml

User-agent: feedwire
Disallow: /tie
Allow: /tie
Disallow: /café
Disallow: /%7Eme
`

func TestRobots(t *testing.T) {
	rules := ParseRobots([]byte(sampleRobots))
	for reference, want := range map[string]bool{
		"/": true, "/outside": true, "/a": false, "/A": true, "/ab": false, "/a/open/x": true,
		"/x/y.php": false, "/y.php?z": true, "/tie": true, "/caf%c3%a9": false, "/~me": false,
	} {
		if rules.Allows(Target(resolve(home, reference))) != want {
			t.Errorf("%s is allowed: %v", reference, !want)
		}
	}
	if rules.Delay != 1500*time.Millisecond || len(rules.Sitemaps) != 1 {
		t.Errorf("the rules are %+v", rules)
	}
	if rules := ParseRobots([]byte("User-agent: *\r\nDisallow: /\r\nUser-agent: feedwire\r\nDisallow:")); !rules.Allows("/") {
		t.Error("an empty group of our own does not allow everything")
	}
}

func TestKeys(t *testing.T) {
	for reference, want := range map[string]string{
		"https://example.org": "/", "/a/index.html": "/a/", "/a/../b#c": "/b", "/a?z=1&utm_source=x&b=2": "/a?b=2&z=1",
		"/a;jsessionid=1?PHPSESSID=2": "/a", "/%7e é%2f": "/~%20%C3%A9/", "/a%2fb": "/a%2Fb",
	} {
		if got := Key(Target(resolve(home, reference))); got != want {
			t.Errorf("%s has the key %s, want %s", reference, got, want)
		}
	}
}

func TestScope(t *testing.T) {
	for _, c := range []struct {
		scope            Scope
		admits, excludes []string
	}{
		{Scope{}, []string{"/v1.2", "/01/01/01/"}, []string{"/a.PNG", "/a/b/a/b/a", "/?a&b&c&d&e&f"}},
		{Scope{Start: "/", Include: []string{"/docs/*"}, Exclude: []string{"*/old/*", "/docs/x"}}, []string{"/", "/docs/", "/docs/xy"}, []string{"/blog", "/docs/old/a", "/docs/x?y"}},
		{Scope{Extensions: []string{"pdf"}}, []string{"/a.pdf", "/a/"}, []string{"/a.html"}},
	} {
		for want, targets := range map[bool][]string{true: c.admits, false: c.excludes} {
			for _, target := range targets {
				if c.scope.Admits(target) != want {
					t.Errorf("%+v admits %s: %v", c.scope, target, !want)
				}
			}
		}
	}
}

const sampleSitemap = `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc> https://example.org/a?b&amp;c </loc><lastmod>2027-01-02</lastmod><image:image><image:loc>/i.png</image:loc></image:image></url></urlset>`

func TestSitemaps(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(sampleSitemap))
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	for body, dated := range map[string]bool{sampleSitemap: true, packed.String(): true, "https://example.org/a?b&c\r\n": false} {
		found, err := ParseSitemap([]byte(body), home)
		if err != nil || len(found) != 1 || Target(found[0].URL) != "/a?b&c" || found[0].Modified.IsZero() == dated {
			t.Errorf("%.40q gives %v, %v", body, found, err)
		}
	}
	if _, err := ParseSitemap([]byte("<!doctype html><html>"), home); !errors.Is(err, ErrNoSitemap) {
		t.Errorf("a web page gives %v", err)
	}
	if _, err := ParseSitemap([]byte(sampleSitemap[:120]), home); err == nil {
		t.Error("half a sitemap is no error")
	}
}

func FuzzRobots(f *testing.F) {
	f.Add([]byte(sampleRobots), "/a/open?x")
	f.Fuzz(func(t *testing.T, body []byte, reference string) {
		rules := ParseRobots(body)
		if rules.Delay < 0 || rules.Delay > maxCrawlDelay {
			t.Fatalf("the delay is %v", rules.Delay)
		}
		if address := resolve(home, reference); address != nil {
			target := Target(address)
			if !utf8.ValidString(target) || spell(target) != target || len(rules.Disallow) == 0 && !rules.Allows(target) {
				t.Fatalf("the target is %q", target)
			}
			if (Scope{}).Admits(target) && target[0] != '/' {
				t.Fatalf("%q would not stay on its host", target)
			}
		}
	})
}

func FuzzSitemap(f *testing.F) {
	f.Add([]byte(sampleSitemap))
	f.Add([]byte("http://a/b\nhttp://a/c"))
	f.Fuzz(func(t *testing.T, body []byte) {
		found, _ := ParseSitemap(body, home)
		for _, location := range found {
			if location.URL.Host == "" {
				t.Fatalf("%v has no host", location.URL)
			}
		}
	})
}
