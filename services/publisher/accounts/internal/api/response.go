package api

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/services/publisher/network/prose"
	"github.com/feedwire/feedwire/shared/fetch"
)

// maxReason is how many characters of a server's explanation are shown.
const maxReason = 300

// Response is a server's answer.
type Response struct {
	Status int
	Header http.Header
	Body   []byte

	client  *Client
	secrets [2]string // Those of this call alone.
}

// OK reports whether the status is 2xx.
func (r *Response) OK() bool { return r.Status/100 == 2 }

// RetryAfter returns how long the server asks us to wait, or zero.
func (r *Response) RetryAfter() time.Duration { return fetch.RetryAfter(r.Header, r.client.now()) }

// date is the time on the server's clock, which may differ from ours.
func (r *Response) date() time.Time {
	if date, err := http.ParseTime(r.Header.Get("Date")); err == nil {
		return date
	}
	return r.client.now()
}

// Decode fills in what it can of an error's body, which a proxy may have written instead.
func (r *Response) Decode(problem any) { _ = json.Unmarshal(r.Body, problem) }

// Refusal describes the response, with the server's reason or else its body.
func (r *Response) Refusal(code, reason string) *Refusal {
	if reason == "" && !strings.Contains(r.Header.Get("Content-Type"), "html") {
		reason = strings.ToValidUTF8(string(r.Body), "")
	}
	text := fmt.Sprintf("%s answered %d %s", r.client.Host(), r.Status, http.StatusText(r.Status))
	if r.OK() {
		text = r.client.Host() + " refused"
	}
	if r.Status/100 == 3 {
		reason = "redirects are not followed, so set the account's url to the final address"
	}
	reason = hide(hide(reason, r.secrets[:]), r.client.secrets)
	if reason = strings.Join(strings.Fields(reason), " "); reason != "" {
		text += ": " + prose.Cut(reason, maxReason)
	}
	return &Refusal{Status: r.Status, Code: code, text: text}
}

// Err judges a response by its status alone, which is right wherever a network
// says nothing more particular.
func (r *Response) Err(code, reason string) error {
	if r.OK() {
		return nil
	}
	refusal := r.Refusal(code, reason)
	switch {
	case r.Status == http.StatusTooManyRequests:
		return r.Limited(refusal, 0)
	case r.Status == http.StatusRequestTimeout:
		return &network.RetryError{Err: refusal}
	case r.Status >= http.StatusInternalServerError:
		return &network.UnknownError{Err: refusal, After: r.RetryAfter()}
	case r.Status == http.StatusUnauthorized, r.Status == http.StatusForbidden, r.Status/100 == 3:
		return &network.AccountError{Err: refusal}
	default:
		return &network.PermanentError{Err: refusal}
	}
}

// Limited reports a rate limit that lasts for wait, or else as the headers say.
func (r *Response) Limited(refusal *Refusal, wait time.Duration) error {
	if wait <= 0 {
		wait = r.RetryAfter()
	}
	if wait <= 0 {
		wait = r.untilReset()
	}
	return &network.RetryError{Err: refusal, After: min(wait, longestLimit), Limited: true}
}
