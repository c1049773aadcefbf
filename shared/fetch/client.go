// Package fetch downloads from addresses that feeds and operators name, within
// the address rules and the limits on size and time.
//
//	client := fetch.NewClient(fetch.Allowed{})
//	body, source, err := client.Document(ctx, fetch.Request{URL: address})
package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/version"
)

const (
	// Timeout bounds a whole download, redirects included.
	Timeout      = 2 * time.Minute
	maxRedirects = 10
	// maxLocation bounds where redirects lead, which each relative link in the document repeats.
	maxLocation = 8 << 10

	acceptFeeds = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
)

// Request is one download.
type Request struct {
	URL string

	// Home is the feed's URL as the operator typed it. Set it whenever URL was
	// learnt from a document or a redirect; empty means that URL itself was typed.
	Home      string
	AllowHTTP bool

	Header      http.Header // Sent to every server on the way.
	Credentials http.Header // Sent to Home's origin only.

	// Form, if set, is POSTed, and again after each redirect.
	Form url.Values

	// Follow, if set, chooses among redirects. One that it declines is the Response.
	Follow func(to *url.URL) bool

	MaxSize int           // After decompression. Zero means feed.MaxSize.
	Buffer  *bytes.Buffer // Optional storage for the body, to be used again.
	// Keep counts the body against the memory for downloads until Response.Release.
	Keep bool
}

// Response is a final answer, whatever its status.
type Response struct {
	Status int
	Header http.Header
	Body   []byte // Only its beginning, unless the status is 2xx.
	URL    string // Where the redirects ended.
	Moved  bool   // There were redirects, and all were permanent.

	Location *url.URL // Of a redirect that was not followed.

	share *share
}

// Release says that the body of a Request with Keep is no longer needed.
func (r *Response) Release() { r.share.release() }

// Source says where the body came from, for the parser.
func (r *Response) Source() feed.Source {
	return feed.Source{URL: r.URL, ContentType: r.Header.Get("Content-Type")}
}

// Err returns a *StatusError unless the status is 2xx.
func (r *Response) Err() error {
	if r.Status/100 == 2 {
		return nil
	}
	return &StatusError{Status: r.Status, RetryAfter: RetryAfter(r.Header, time.Now())}
}

// Client downloads under one set of address rules. It is safe for concurrent use.
type Client struct {
	allowed    Allowed
	transports [reachCount]*http.Transport
}

// NewClient returns a client that may also reach what allowed lists.
func NewClient(allowed Allowed) *Client {
	c := &Client{allowed: allowed}
	for r := range reachCount {
		c.transports[r] = newTransport(allowed, r)
	}
	return c
}

// Close drops idle connections.
func (c *Client) Close() {
	for _, transport := range c.transports {
		transport.CloseIdleConnections()
	}
}

// Document downloads a body, and treats any status but 2xx as an error.
func (c *Client) Document(ctx context.Context, req Request) ([]byte, feed.Source, error) {
	resp, err := c.Do(ctx, req)
	if err == nil {
		err = resp.Err()
	}
	if err != nil {
		return nil, feed.Source{}, err
	}
	return resp.Body, resp.Source(), nil
}

// Do follows redirects and reads the final answer. Its errors are in plain
// words, and quote no more of a URL than its host.
func (c *Client) Do(ctx context.Context, req Request) (*Response, error) {
	target, err := ParseURL(req.URL)
	if err != nil {
		return nil, err
	}
	home := target
	if req.Home != "" && req.Home != req.URL {
		if home, err = ParseURL(req.Home); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, Timeout, errTooSlow)
	defer cancel()
	share := &share{budget: downloads, abort: cancel}
	resp, err := c.follow(ctx, &req, share, target, home)
	if err = share.finish(err); err != nil {
		return nil, err
	}
	if resp.share = share; !req.Keep {
		share.release()
	}
	return resp, nil
}

func (c *Client) follow(ctx context.Context, req *Request, share *share, target, home *url.URL) (*Response, error) {
	permanent := true
	for hops := range maxRedirects + 1 {
		resp, err := c.hop(ctx, req, share, target, home)
		if err != nil {
			return nil, err
		}
		location := resp.Header.Get("Location")
		if !isRedirect(resp.Status) || location == "" {
			resp.Moved = hops > 0 && permanent
			return resp, nil
		}
		permanent = permanent && (resp.Status == http.StatusMovedPermanently || resp.Status == http.StatusPermanentRedirect)
		if target, err = redirectTarget(resp.URL, location); err != nil {
			return nil, fmt.Errorf("bad redirect: %w", err)
		}
		if req.Follow != nil && !req.Follow(target) {
			resp.Location = target
			return resp, nil
		}
	}
	return nil, fmt.Errorf("more than %d redirects", maxRedirects)
}

// hop makes one request, by the first route that the guard accepts.
func (c *Client) hop(ctx context.Context, req *Request, share *share, target, home *url.URL) (resp *Response, err error) {
	for _, way := range c.allowed.routes(target, home, req.AllowHTTP) {
		to, origin := target, home
		if way.upgrade {
			to = withHTTPS(target)
		}
		if !req.AllowHTTP && to.Scheme == "https" && way.reach == reachPublic {
			origin = withHTTPS(home)
		}
		if resp, err = c.send(ctx, req, share, to, way.reach, SameOrigin(to, origin)); err == nil {
			return resp, nil
		}
		if refused, ok := errors.AsType[*RefusedError](err); ok {
			err = refused
			continue
		}
		err = explain(ctx, err)
		if way.upgrade {
			err = fmt.Errorf("%w (tried over HTTPS; set allow_http: true on the feed to use plain HTTP)", err)
		}
		break
	}
	return nil, err
}

func (c *Client) send(ctx context.Context, req *Request, share *share, to *url.URL, r reach, atHome bool) (*Response, error) {
	address := to.String()
	out, err := newRequest(ctx, address, req.Form)
	if err != nil {
		return nil, err
	}
	maps.Copy(out.Header, req.Header)
	if atHome {
		maps.Copy(out.Header, req.Credentials)
	}
	if user := to.User; user != nil {
		password, _ := user.Password()
		out.SetBasicAuth(user.Username(), password)
		bare := *to
		bare.User = nil
		address = bare.String()
	}
	in, err := c.transports[r].RoundTrip(out)
	if err != nil {
		return nil, err
	}
	defer in.Body.Close()
	body, err := readBody(ctx, in, share, cmp.Or(req.Buffer, new(bytes.Buffer)), cmp.Or(req.MaxSize, feed.MaxSize))
	if err != nil {
		return nil, err
	}
	return &Response{Status: in.StatusCode, Header: in.Header, Body: body, URL: address}, nil
}

func newRequest(ctx context.Context, address string, form url.Values) (out *http.Request, err error) {
	if form == nil {
		out, err = http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	} else {
		out, err = http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewBufferString(form.Encode()))
	}
	if err != nil {
		return nil, errors.New("not a valid URL")
	}
	// Browsers escape a space in a query; Go would send it and break the request line.
	out.URL.RawQuery = escapeSpaces.Replace(out.URL.RawQuery)
	out.Header = http.Header{"User-Agent": {version.UserAgent()}, "Accept": {acceptFeeds}, "Accept-Encoding": {"gzip"}}
	if form != nil {
		out.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return out, nil
}

func isRedirect(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}

func redirectTarget(from, location string) (*url.URL, error) {
	base, err := ParseURL(from)
	if err != nil {
		return nil, err
	}
	target, err := base.Parse(location)
	if err != nil {
		return nil, errors.New("not a valid URL")
	}
	address := target.String()
	if len(address) > maxLocation {
		return nil, errors.New("the URL is too long")
	}
	return ParseURL(address)
}
