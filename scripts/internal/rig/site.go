package rig

import (
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
)

// Site is a web site that has no feed.
type Site struct {
	URL string // Without a final slash.

	mu        sync.Mutex
	files     map[string]string
	requests  []string
	intercept func(http.ResponseWriter, *http.Request) bool
}

// NewSite serves an empty site until the test ends.
func NewSite(t T) *Site {
	s := &Site{files: map[string]string{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Put serves a body at a path, whatever the query. An empty body removes it.
func (s *Site) Put(path, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[path] = body
}

// Page serves a page whose title is its path, with links outside its main content.
func (s *Site) Page(path, text string, links ...string) {
	var nav strings.Builder
	for _, link := range links {
		fmt.Fprintf(&nav, `<a href="%s">link</a>`, link)
	}
	s.Put(path, fmt.Sprintf("<!doctype html><title>%s</title><nav>%s</nav><main><p>%s</p></main>", path, &nav, text))
}

// Intercept sees each request first, and reports whether it has answered. Nil ends that.
func (s *Site) Intercept(intercept func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = intercept
}

// Requests returns the paths and queries that were asked for since the last call.
func (s *Site) Requests() (requests []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, s.requests = s.requests, nil
	return requests
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r.URL.RequestURI())
	intercept, body := s.intercept, s.files[r.URL.Path]
	s.mu.Unlock()
	switch {
	case intercept != nil && intercept(w, r):
	case body == "":
		http.NotFound(w, r)
	default:
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE([]byte(body))))
		http.ServeContent(w, r, r.URL.Path, time.Time{}, strings.NewReader(body))
	}
}

// Stall leaves every request after some number unanswered, until its client goes away.
// Reached reports whether that has begun.
func Stall(after int) (intercept func(http.ResponseWriter, *http.Request) bool, reached func() bool) {
	var seen atomic.Int64
	return func(_ http.ResponseWriter, r *http.Request) bool {
		if seen.Add(1) > int64(after) {
			<-r.Context().Done()
		}
		return r.Context().Err() != nil
	}, func() bool { return seen.Load() > int64(after) }
}

// Refresh fetches every page of a site, and waits until the posts that follow are queued.
func (f *Feedwire) Refresh(id string) (result calls.SyncResult) {
	f.t.Helper()
	f.Call(http.MethodPost, "/feeds/"+id+"/sync?wait=true&full=true", "", &result)
	return result
}
