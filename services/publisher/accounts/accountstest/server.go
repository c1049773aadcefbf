// Package accountstest runs strict stand-ins for the networks on loopback. Each
// enforces its network's documented limits and errors, records what it was
// sent, and fails on request. They share no code with the clients that they test.
package accountstest

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Secret is part of every credential that the servers accept.
const Secret = "s3cretCredential"

// kinds holds a server for each account type, and for each other way to sign in.
var kinds = map[string]func(*Server){
	"webhook":         serveWebhook,
	"mastodon":        serveMastodon,
	"bluesky":         serveBluesky,
	"telegram":        serveTelegram,
	"discord":         serveDiscord,
	"slack":           serveSlackBot,
	"slack-rotating":  serveSlackRotating,
	"slack-webhook":   serveSlackWebhook,
	"matrix":          serveMatrix,
	"matrix-password": serveMatrixPassword,
	"ntfy":            serveNtfy,
}

// Kinds lists what Start takes: every account type, and variants named type-variant.
func Kinds() []string { return slices.Sorted(maps.Keys(kinds)) }

// Server stands in for one network, with one account on it.
type Server struct {
	Type     string            // The account's type.
	URL      string            // Where it listens.
	Settings map[string]string // The account's settings.

	mux     *http.ServeMux
	limited func(wait time.Duration) reply // The network's own 429.
	ahead   atomic.Int64
	closing chan struct{}

	mu      sync.Mutex
	changed chan struct{}
	posts   []*Post
	calls   int
	logins  logins
	trouble trouble
}

// Post is something that a server accepted as a new post.
type Post struct {
	ID       string
	Key      string   // Its idempotency key or marker, where the network has one.
	Text     string   // As first sent, markup included. For a webhook, the whole body.
	Edits    []string // The text of each later change.
	Deleted  bool
	Image    []byte   // The picture that it has now; for ntfy, the picture's URL.
	Mentions []string // Whom it or an edit notified.
	Links    []string // Where its facets or card lead, on networks that have those.
	At       time.Time
}

// Current returns the post's text after its edits.
func (p Post) Current() string {
	if len(p.Edits) == 0 {
		return p.Text
	}
	return p.Edits[len(p.Edits)-1]
}

// T is the part of testing.TB that a Server needs, so that programs can run one too.
type T interface {
	Helper()
	Context() context.Context
	Cleanup(func())
	Fatalf(format string, args ...any)
}

// Start runs a server of one of the Kinds until the test ends.
func Start(t T, kind string) *Server {
	t.Helper()
	serve, ok := kinds[kind]
	if !ok {
		t.Fatalf("no server for %q; there are %v", kind, Kinds())
	}
	s := &Server{mux: http.NewServeMux(), changed: make(chan struct{}), closing: make(chan struct{})}
	listener := httptest.NewUnstartedServer(s.mux)
	s.Type, _, _ = strings.Cut(kind, "-")
	s.URL = "http://" + listener.Listener.Addr().String()
	serve(s)
	listener.Start()
	t.Cleanup(func() {
		close(s.closing)
		listener.Close()
	})
	return s
}

// Posts returns every post in the order accepted, deleted ones too. A webhook
// that is sent again under one id is listed again.
func (s *Server) Posts() []Post {
	posts, _ := s.snapshot()
	return posts
}

// Await returns the posts once they satisfy done, or as they are when ctx ends.
func (s *Server) Await(ctx context.Context, done func([]Post) bool) ([]Post, error) {
	for {
		posts, changed := s.snapshot()
		if done(posts) {
			return posts, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return posts, ctx.Err()
		}
	}
}

func (s *Server) snapshot() ([]Post, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	posts := make([]Post, len(s.posts))
	for i, post := range s.posts {
		posts[i] = *post
	}
	return posts, s.changed
}

// Calls counts the requests so far.
func (s *Server) Calls() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls
}

// Now reads the server's clock.
func (s *Server) Now() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }

// Advance moves the server's clock.
func (s *Server) Advance(by time.Duration) { s.ahead.Add(int64(by)) }

func (s *Server) create(post Post) *Post {
	post.ID, post.At = strconv.Itoa(len(s.posts)+1), s.Now()
	s.posts = append(s.posts, &post)
	return &post
}

// live returns a post that is not deleted, or nil.
func (s *Server) live(id string) *Post {
	number, _ := strconv.Atoi(id)
	if number < 1 || number > len(s.posts) || s.posts[number-1].Deleted {
		return nil
	}
	return s.posts[number-1]
}

// byKey returns the first post with a key, if it is no older than lifetime.
func (s *Server) byKey(key string, lifetime time.Duration) *Post {
	for _, post := range s.posts {
		if key != "" && post.Key == key && s.Now().Sub(post.At) <= lifetime {
			return post
		}
	}
	return nil
}

// newest lists up to limit live posts from before an id, or from the newest.
func (s *Server) newest(before string, limit int) []*Post {
	end, err := strconv.Atoi(before)
	if err != nil || end > len(s.posts) {
		end = len(s.posts) + 1
	}
	var page []*Post
	for i := end - 2; i >= 0 && len(page) < limit; i-- {
		if !s.posts[i].Deleted {
			page = append(page, s.posts[i])
		}
	}
	return page
}

func (p *Post) edit(text string, mentions []string) {
	if text != p.Current() {
		p.Edits = append(p.Edits, text)
	}
	p.Mentions = append(p.Mentions, mentions...)
}
