// Package api makes the networks' HTTP calls, and turns each failure into the
// error that steers the queue, with no secret in it.
package api

import (
	"bytes"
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
}

// New makes a client. Its error is about the account's url setting.
func New(account network.Account, env network.Env, service Service) (*Client, error) {
	base, err := url.Parse(service.URL)
	if err != nil || base.Hostname() == "" || (base.Scheme != "https" && base.Scheme != "http") {
		return nil, &network.SettingError{Field: "url", Problem: "must be an address that starts with https:// or http://"}
	}
	client := &Client{service: service, base: base, http: env.HTTP, header: http.Header{"User-Agent": {version.UserAgent()}}}
	if service.Token != "" {
		client.header.Set("Authorization", "Bearer "+service.Token)
	}
	for name, value := range account.Headers {
		client.header.Set(name, value)
	}
	client.secrets = secretsOf(service, base, account.Headers)
	return client, nil
}

// Host names the server, and is safe to show.
func (c *Client) Host() string { return c.base.Host }

// Request is one call.
type Request struct {
	Method string // POST if empty.
	Path   string // Escaped, and added to the service's URL.
	Query  url.Values
	Header http.Header
	Token  string // In place of the service's.

	JSON any    // The body, or else:
	Body []byte // with its type in:
	Type string

	// Limit names the rate limit that the call counts against, where a network has several.
	Limit string
}

// Do makes a call, and decodes a successful answer into result, unless that is nil.
func (c *Client) Do(ctx context.Context, call Request, result any) error {
	if err := c.limits.check(call.Limit, c.Host()); err != nil {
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
	response.token = call.Token
	err = c.service.Judge(response)
	c.limits.learn(call.Limit, response, err)
	if err != nil || result == nil {
		return err
	}
	if json.Unmarshal(response.Body, result) != nil {
		return &network.UnknownError{Err: fmt.Errorf("%s gave an answer that is not its API's; check the account's url", c.Host())}
	}
	return nil
}

// Get reads from the API.
func (c *Client) Get(ctx context.Context, path string, query url.Values, result any) error {
	return c.Do(ctx, Request{Method: http.MethodGet, Path: path, Query: query, Limit: "read"}, result)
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
		var body bytes.Buffer
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(call.JSON); err != nil {
			return nil, err
		}
		call.Body, call.Type = body.Bytes(), "application/json; charset=utf-8"
	}
	if call.Method == "" {
		call.Method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, call.Method, c.address(call), bytes.NewReader(call.Body))
	if err != nil {
		return nil, err
	}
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
