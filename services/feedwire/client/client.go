// Package client calls the API of a running feedwire.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/console/api"
)

// Client calls one server.
type Client struct {
	// Find returns the server's URL and admin token. It is asked at each call, since a restart may move the server.
	Find func() (server, token string, err error)
}

// Refusal is an answer that is not a success.
type Refusal struct{ api.Problem }

func (r *Refusal) Error() string {
	if r.Status == http.StatusUnauthorized {
		return "the server refused the admin token; set FEEDWIRE_TOKEN to the one it uses, or name its data folder with --data"
	}
	return r.Detail
}

// IsNotFound reports whether the server answered that there is no such thing.
func IsNotFound(err error) bool {
	refusal, refused := errors.AsType[*Refusal](err)
	return refused && refusal.Status == http.StatusNotFound
}

// Open calls a path under /api/v1, and returns a successful answer for the
// caller to close. A body that is not a reader is sent as JSON.
func (c Client) Open(ctx context.Context, method, path string, body any) (*http.Response, error) {
	server, token, err := c.Find()
	if err != nil {
		return nil, err
	}
	payload, isText := body.(io.Reader)
	contentType := "text/plain"
	if body != nil && !isText {
		text, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		payload, contentType = bytes.NewReader(text), "application/json"
	}
	req, err := http.NewRequestWithContext(ctx, method, server+"/api/v1"+path, payload)
	if err != nil {
		return nil, fmt.Errorf("--server: %w", err)
	}
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", contentType)
	resp, err := http.DefaultClient.Do(req)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, fmt.Errorf("cannot reach feedwire at %s: %w; is feedwire serve running?", server, errors.Unwrap(err))
	case resp.StatusCode/100 != 2:
		defer resp.Body.Close()
		refusal := &Refusal{api.Problem{Detail: server + " answered " + resp.Status + "; is that the address of feedwire's console?"}}
		_ = json.NewDecoder(resp.Body).Decode(refusal) // A proxy's error has only its status.
		return nil, refusal
	}
	return resp, nil
}

// Call is Open for a JSON answer, which it decodes into result, if any.
func (c Client) Call(ctx context.Context, method, path string, body, result any) error {
	_, err := c.Exchange(ctx, method, path, body, result)
	return err
}

// Exchange is Call for a caller that tells successes apart by their status.
func (c Client) Exchange(ctx context.Context, method, path string, body, result any) (status int, err error) {
	resp, err := c.Open(ctx, method, path, body)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	if result != nil {
		decoder := json.NewDecoder(resp.Body)
		decoder.UseNumber()
		if err := decoder.Decode(result); err != nil {
			return 0, fmt.Errorf("read the server's answer: %w", err)
		}
	}
	return resp.StatusCode, nil
}

// Get is Call for a question.
func (c Client) Get(ctx context.Context, path string, result any) error {
	return c.Call(ctx, http.MethodGet, path, nil, result)
}

// List gathers up to limit items of a paged list, or with zero all, and says whether there are more.
func (c Client) List(ctx context.Context, path string, query url.Values, limit int) (items []json.RawMessage, more bool, err error) {
	items = []json.RawMessage{}
	for after := ""; ; {
		size := admin.MaxLimit
		if limit > 0 {
			size = min(size, limit-len(items))
		}
		var page admin.Page[json.RawMessage]
		paging := url.Values{"limit": {strconv.Itoa(size)}, "after": {after}}
		if err := c.Get(ctx, path+"?"+paging.Encode()+"&"+query.Encode(), &page); err != nil {
			return nil, false, err
		}
		if items, after = append(items, page.Items...), page.Next; after == "" || limit > 0 && len(items) >= limit {
			return items, after != "", nil
		}
	}
}
