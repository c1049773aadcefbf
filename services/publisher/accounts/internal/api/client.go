// Package api makes the networks' HTTP calls, and turns each failure into the
// error that steers the queue, with no secret in it.
package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/version"
)

// maxAnswer bounds how much of a response is read.
const maxAnswer = 4 << 20

// Service is what sets one network's API apart.
type Service struct {
	// URL starts every request's address. Errors show only its host.
	URL string
	// Token is sent as a bearer token, if there is one.
	Token string
	// UserAgent replaces ours, where a network prescribes its form.
	UserAgent string
	// KeepAlive reuses connections, which suits only calls that are safe to repeat:
	// one that the server has just closed leaves a post's outcome unknown.
	KeepAlive bool
	// Secrets are hidden in errors, as are Token and the account's headers.
	Secrets []string
	// Judge turns a response into an error, or nil. See Response.Err.
	Judge func(*Response) error
}

// Client calls one account's server.
type Client struct {
	service Service
	base    *url.URL
	http    *http.Client
	header  http.Header
	secrets []string
	limits  limits
	now     func() time.Time
	skew    atomic.Int64 // How far the server's clock is ahead of ours.
}

// New makes a client, or returns a *network.SettingError.
func New(account network.Account, env network.Env, service Service) (*Client, error) {
	base, err := url.Parse(service.URL)
	if err != nil || base.Hostname() == "" || (base.Scheme != "https" && base.Scheme != "http") {
		return nil, &network.SettingError{Field: "url", Problem: "must be an address that starts with https:// or http://"}
	}
	client := &Client{service: service, base: base, http: env.HTTP, header: http.Header{}}
	client.header.Set("User-Agent", cmp.Or(service.UserAgent, version.UserAgent()))
	if client.now = env.Now; env.Now == nil {
		client.now = time.Now
	}
	if service.Token != "" {
		if !httpguts.ValidHeaderFieldValue(service.Token) {
			return nil, &network.SettingError{Field: "token", Problem: "must not hold a line break"}
		}
		client.header.Set("Authorization", "Bearer "+service.Token)
	}
	for name, value := range account.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, &network.SettingError{Field: "headers", Problem: "a name or value holds a character that HTTP does not allow"}
		}
		client.header.Set(name, value)
	}
	client.secrets = secretsOf(service, base, account.Headers)
	return client, nil
}

// Host names the server, and is safe to show.
func (c *Client) Host() string { return c.base.Host }

// Now reads our clock.
func (c *Client) Now() time.Time { return c.now() }

// OnServerClock converts one of our times, going by the Date of the last Get.
func (c *Client) OnServerClock(ours time.Time) time.Time {
	return ours.Add(time.Duration(c.skew.Load()))
}

// Request is one call.
type Request struct {
	Method string // POST if empty.
	Path   string // Escaped, and added to the service's URL.
	Query  url.Values
	Header http.Header
	Token  string // In place of the service's.
	Secret string // One more to hide in errors.

	JSON any    // The body, or else:
	Body []byte // with its type in:
	Type string

	// Limit names the rate limit that the call counts against, where a network has several.
	Limit string
}

// Do makes a call, and decodes a successful answer into result. A *[]byte gets
// the answer as it is, and nil ignores it.
func (c *Client) Do(ctx context.Context, call Request, result any) error {
	if err := c.limits.check(call.Limit, c.Host(), c.now()); err != nil {
		return err
	}
	request, err := c.build(ctx, call)
	if err != nil {
		return &network.PermanentError{Err: c.failure(err)}
	}
	response, err := c.send(request, result != nil)
	if err != nil {
		return err
	}
	response.secrets = [...]string{call.Token, call.Secret}
	if call.Method == http.MethodGet {
		c.skew.Store(int64(response.date().Sub(c.now())))
	}
	err = c.service.Judge(response)
	c.limits.learn(call.Limit, response, err, c.now())
	if err != nil || result == nil {
		return err
	}
	if raw, ok := result.(*[]byte); ok {
		*raw = response.Body
	} else if json.Unmarshal(response.Body, result) != nil {
		return &network.UnknownError{Err: fmt.Errorf("%s gave an answer that is not its API's; check the account's url", c.Host())}
	}
	return nil
}

// Read describes a GET. Reads have a rate limit apart from that of posts.
func Read(path string, query url.Values) Request {
	return Request{Method: http.MethodGet, Path: path, Query: query, Limit: "read"}
}

// Get reads from the API.
func (c *Client) Get(ctx context.Context, path string, query url.Values, result any) error {
	return c.Do(ctx, Read(path, query), result)
}

// Reach tests the connection with "OPTIONS *", which addresses no resource and
// so can set nothing off.
func (c *Client) Reach(ctx context.Context) error {
	server := &url.URL{Scheme: c.base.Scheme, Host: c.base.Host, Path: "*"}
	request := &http.Request{Method: http.MethodOptions, URL: server, Header: http.Header{"User-Agent": {version.UserAgent()}}}
	_, err := c.send(request.WithContext(ctx), false)
	return err
}

func (c *Client) build(ctx context.Context, call Request) (*http.Request, error) {
	if call.JSON != nil {
		call.Body, call.Type = []byte(JSON(call.JSON)), "application/json; charset=utf-8"
	}
	if call.Method == "" {
		call.Method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, call.Method, c.address(call), bytes.NewReader(call.Body))
	if err != nil {
		return nil, err
	}
	request.Close = !c.service.KeepAlive
	if call.Type != "" {
		request.Header.Set("Content-Type", call.Type)
	}
	maps.Copy(request.Header, c.header)
	maps.Copy(request.Header, call.Header)
	if call.Token != "" {
		request.Header.Set("Authorization", "Bearer "+call.Token)
	}
	// net/http silently repeats a request with this header when its answer is
	// lost, which posts twice on a server that ignores the header.
	if request.Header.Get("Idempotency-Key") != "" {
		request.GetBody = nil
	}
	return request, nil
}

func (c *Client) address(call Request) string {
	if call.Path == "" && call.Query == nil {
		return c.service.URL
	}
	address := c.base.JoinPath(call.Path)
	query := address.Query()
	maps.Copy(query, call.Query)
	address.RawQuery = query.Encode()
	return address.String()
}

func (c *Client) send(request *http.Request, needsBody bool) (*Response, error) {
	if err := request.Context().Err(); err != nil {
		return nil, &network.RetryError{Err: err}
	}
	var sought, connected atomic.Bool
	trace := &httptrace.ClientTrace{
		GetConn: func(string) { sought.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}
	answer, err := c.http.Do(request.WithContext(httptrace.WithClientTrace(request.Context(), trace)))
	if err != nil {
		if sought.Load() && !connected.Load() {
			return nil, &network.RetryError{Err: fmt.Errorf("cannot reach %s: %w", c.Host(), c.failure(err))}
		}
		return nil, &network.UnknownError{Err: fmt.Errorf("no answer from %s: %w", c.Host(), c.failure(err))}
	}
	defer answer.Body.Close()
	response := &Response{Status: answer.StatusCode, Header: answer.Header, client: c}
	if answer.ContentLength == 0 {
		return response, nil
	}
	// Reading to the end also frees the connection for the next call.
	response.Body, err = io.ReadAll(io.LimitReader(answer.Body, maxAnswer))
	if err != nil && needsBody && response.OK() {
		return nil, &network.UnknownError{Err: fmt.Errorf("the answer from %s broke off: %w", c.Host(), c.failure(err))}
	}
	return response, nil
}

// failure drops the URL that net/http puts into its errors.
func (c *Client) failure(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if hidden := hide(err.Error(), c.secrets); hidden != err.Error() {
		return errors.New(hidden)
	}
	return err
}
