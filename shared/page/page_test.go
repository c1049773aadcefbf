package page

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/feedwire/feedwire/shared/feed"
)

var source = feed.Source{URL: "https://example.org/docs/intro", ContentType: "text/html"}

func read(t *testing.T, body string, selection Selection) Reading {
	t.Helper()
	r, err := Read([]byte(body), source, selection)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestWhichTextIsWatched(t *testing.T) {
	for _, c := range []struct {
		body      string
		selection Selection
		want      string
	}{
		{`<p>Outside<main><nav>Menu</nav><header>Title</header>Body</main>`, Selection{}, "Title\nBody"},
		{`<header>Site</header><article><header>Title</header>Body</article><footer>2027</footer>`, Selection{}, "Title\nBody"},
		{`<p>a<br>b<table><tr><td>c<td>d</table><pre>e` + "\n" + `f</pre><p hidden>g`, Selection{}, "a\nb\nc d\ne\nf"},
		{`<div>a<div>b</div></div><nav><div>c</div></nav>`, Selection{Selector: "div"}, "a\nb\nc"},
		{`<p>a<p>b<p>c`, Selection{Ignore: []string{"p:first-child", "p:nth-child(2)"}}, "c"},
		{"<meta charset=latin1>caf\xe9", Selection{}, "café"},
		{strings.Repeat(" ", 2000) + "café", Selection{}, "café"},
	} {
		if r := read(t, c.body, c.selection); r.Text != c.want || r.Fault != nil {
			t.Errorf("%.80s gives %q and %v, want %q", c.body, r.Text, r.Fault, c.want)
		}
	}
}

func TestWhatCountsAsAChange(t *testing.T) {
	const before = `<div><p>Release 1.2 of app-1.2.3-x86_64.zip</p><p>Request 7f3a9c1e5b2d4a68</p></div>`
	for after, changed := range map[string]bool{
		"<main><h1>Release <b>1.2</b></h1>of\napp-1.2.3-x86_64.zip Request 7f3a9c1e5b2d4a68</main>": false,
		before + `<script>f(1)</script><input value=2><!-- 3 -->`:                                   false,
		strings.Replace(before, "7f3a9c1e5b2d4a68", "0b1c2d3e4f5a6b7c", 1):                          false,
		strings.Replace(before, "1.2 ", "1.3 ", 1):                                                  true,
		strings.Replace(before, "1.2.3", "1.2.4", 1):                                                true,
	} {
		if got := read(t, before, Selection{}).Hash != read(t, after, Selection{}).Hash; got != changed {
			t.Errorf("%s: changed is %v", after, got)
		}
	}
}

func TestLinksOutliveAMissingSelector(t *testing.T) {
	r := read(t, `<base href="/v2/"><a href="a#x">1</a><a href=a>2</a><a href=b rel=nofollow>3</a><a href="mailto:c@d">4</a>`, Selection{Selector: "main"})
	if links := fmt.Sprint(r.Links); r.Fault == nil || links != "[https://example.org/v2/a]" {
		t.Errorf("the fault is %v, and the links %s", r.Fault, links)
	}
}

func TestAnItemIsSanitised(t *testing.T) {
	r := read(t, `<title>x &lt;b&gt; y</title><main><a href="next" onclick="f()">Next</a></main>`, Selection{})
	if item := r.Item(); item.Title != "x <b> y" || item.Content != `<a href="https://example.org/docs/next">Next</a>` || item.Summary != "Next" {
		t.Errorf("the item is %+v", item)
	}
}

func TestAPageThatWouldMultiplyIsRefused(t *testing.T) {
	body := `<p><a href="` + strings.Repeat("a", 10_000) + `">` + strings.Repeat("<p>x", 2000)
	if _, err := Read([]byte(body), source, Selection{}); err == nil || !strings.Contains(err.Error(), "tags open") {
		t.Errorf("the error is %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`<title>T</title><base href=/b><main><a href="x?y#z">é</a><pre>a</pre></main>`), "text/html", "main a")
	f.Add([]byte("plain\ntext"), "text/plain; charset=utf-16", "")
	f.Fuzz(func(t *testing.T, body []byte, contentType, selector string) {
		r, err := Read(body, feed.Source{URL: source.URL, ContentType: contentType}, Selection{Selector: selector})
		if err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		} else if err != nil || r.Fault != nil {
			return
		}
		if r.Hash == 0 || r.Text == "" || !utf8.ValidString(r.Text+r.Title+r.Summary+r.Image) {
			t.Fatalf("the page is %+v", r.Page)
		}
		if item := r.Item(); item.URL != source.URL || strings.Contains(item.Content, "<script") {
			t.Fatalf("the item is %+v", item)
		}
	})
}
