package rig

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Article is a post on a Blog.
type Article struct {
	Title, Text                 string
	Published, Updated, Expires time.Time

	number  int
	deleted time.Time
}

// Blog serves an Atom feed that can be changed while it runs.
type Blog struct {
	URL  string // Of the feed.
	Home string // Of a web page that links to it.
	// Window, if set before the first request, is how many articles the feed lists.
	Window int

	mu        sync.Mutex
	articles  []*Article // Oldest first.
	version   int
	clock     time.Time
	head      string
	intercept func(http.ResponseWriter, *http.Request) bool
	statuses  []int
}

// NewBlog serves a blog that already has articles with these titles.
func NewBlog(t T, titles ...string) *Blog {
	b := &Blog{}
	server := httptest.NewServer(b)
	t.Cleanup(server.Close)
	b.Home, b.URL = server.URL+"/", server.URL+"/feed.xml"
	b.Publish(titles...)
	return b
}

// tick returns the time of a change, later than that of the one before.
func (b *Blog) tick() time.Time {
	b.version++
	if b.clock = b.clock.Add(time.Millisecond); time.Now().After(b.clock) {
		b.clock = time.Now().UTC().Truncate(time.Millisecond)
	}
	return b.clock
}

// Publish adds articles, all in one version of the feed.
func (b *Blog) Publish(titles ...string) {
	articles := make([]Article, len(titles))
	for i, title := range titles {
		articles[i].Title = title
	}
	b.Add(articles...)
}

// Add is Publish for articles with more than a title.
func (b *Blog) Add(articles ...Article) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, article := range articles {
		if now := b.tick(); article.Published.IsZero() {
			article.Published = now
		}
		if article.Text == "" {
			article.Text = "All about " + article.Title + "."
		}
		article.number, article.Updated = len(b.articles)+1, article.Published
		b.articles = append(b.articles, &article)
	}
}

// Edit changes the article with a title, and dates the change.
func (b *Blog) Edit(title string, edit func(*Article)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	article := b.articles[slices.IndexFunc(b.articles, func(a *Article) bool { return a.Title == title })]
	article.Updated = b.tick()
	edit(article)
}

// Retitle is an Edit of the title.
func (b *Blog) Retitle(title, to string) { b.Edit(title, func(a *Article) { a.Title = to }) }

// Delete replaces an article with a tombstone.
func (b *Blog) Delete(title string) { b.Edit(title, func(a *Article) { a.deleted = a.Updated }) }

// SetHead adds elements to the feed itself, such as a hub's link.
func (b *Blog) SetHead(xml string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.head = xml
	b.tick()
}

// Intercept lets a function see each request first, and answer it by returning true.
func (b *Blog) Intercept(intercept func(http.ResponseWriter, *http.Request) bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.intercept = intercept
}

// Statuses returns the status of each answer that the blog gave for its feed.
func (b *Blog) Statuses() []int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.statuses)
}

// Document returns the feed as it is now.
func (b *Blog) Document() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.render()
}

func (b *Blog) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	intercept := b.intercept
	b.mu.Unlock()
	if intercept != nil && intercept(w, r) {
		return
	}
	if r.URL.Path == "/" {
		fmt.Fprint(w, `<!doctype html><html><head><title>The shed</title><link rel="alternate" type="application/atom+xml" href="/feed.xml"></head></html>`)
		return
	}
	b.mu.Lock()
	etag, status := `"`+strconv.Itoa(b.version)+`"`, http.StatusNotModified
	var body []byte
	if r.Header.Get("If-None-Match") != etag {
		status, body = http.StatusOK, b.render()
	}
	b.statuses = append(b.statuses, status)
	b.mu.Unlock()
	w.Header().Set("ETag", etag)
	w.Header().Set("Content-Type", "application/atom+xml")
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

func (b *Blog) render() []byte {
	var out bytes.Buffer
	date := func(at time.Time) string { return at.Format(time.RFC3339Nano) }
	fmt.Fprintf(&out, `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0" xmlns:age="http://purl.org/atompub/age/1.0">
<title>The shed</title><link href="%s"/><updated>%s</updated>%s
`, b.Home, date(b.clock), b.head)
	for _, a := range slices.Backward(b.articles[max(len(b.articles)-cmp.Or(b.Window, len(b.articles)), 0):]) {
		link := b.Home + "posts/" + strconv.Itoa(a.number)
		if !a.deleted.IsZero() {
			fmt.Fprintf(&out, "<at:deleted-entry ref=%q when=%q/>\n", link, date(a.deleted))
			continue
		}
		fmt.Fprintf(&out, "<entry><id>%s</id><link href=%q/><title>%s</title><published>%s</published><updated>%s</updated><content>%s</content>",
			link, link, html.EscapeString(a.Title), date(a.Published), date(a.Updated), html.EscapeString(a.Text))
		if !a.Expires.IsZero() {
			fmt.Fprintf(&out, "<age:expires>%s</age:expires>", date(a.Expires))
		}
		out.WriteString("</entry>\n")
	}
	out.WriteString("</feed>\n")
	return out.Bytes()
}
