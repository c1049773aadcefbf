package subscription

import (
	"errors"
	"net/netip"
	"net/url"
	"strconv"
	"time"

	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
)

const (
	firstRetry = 5 * time.Second
	lastRetry  = 6 * time.Hour
	// verifyPatience is the least time that a hub gets to verify a request which it took.
	verifyPatience = time.Minute
	// missedPause is the least time between requests that missed items cause.
	missedPause = time.Hour
	// attemptsPerHub is how many requests in a row a hub may fail, if the feed names another.
	attemptsPerHub = 3
	// maxFarewells is how often we ask to unsubscribe. After that our 410s say it.
	maxFarewells = 3
)

// Mode is WebSub's hub.mode.
type Mode string

// The modes.
const (
	Subscribe   Mode = "subscribe"
	Unsubscribe Mode = "unsubscribe"
	Denied      Mode = "denied"
)

// Request is something to ask of a hub.
type Request struct {
	Mode Mode
	Subscription
}

// Form returns the request's body.
func (q Request) Form(callback string) url.Values {
	// Some older hubs insist on hub.verify, and the others ignore it.
	form := url.Values{"hub.mode": {string(q.Mode)}, "hub.topic": {q.Topic}, "hub.callback": {callback}, "hub.verify": {"async"}}
	if q.Mode == Subscribe {
		form.Set("hub.secret", q.Secret)
		form.Set("hub.lease_seconds", strconv.Itoa(int(longestLease.Seconds())))
	}
	return form
}

// first returns the subscription that is due soonest, or nil.
func (r *Record) first() *Subscription {
	first := r.Current
	for i := range r.Leaving {
		if first == nil || r.Leaving[i].Due.Before(first.Due) {
			first = &r.Leaving[i]
		}
	}
	return first
}

// NextHub returns the hub that the next request is for, if any.
func (r *Record) NextHub() string {
	if s := r.first(); s != nil {
		return s.Hub
	}
	return ""
}

// Hasten has the feed subscribed again now, also after a denial.
func (r *Record) Hasten(now time.Time) {
	if s := r.Current; s != nil {
		s.Due, s.Attempts, s.Rounds, s.Denied, s.Problem = now, 0, 0, false, ""
	}
}

// Take returns the request that is due, if any, and plans its repetition. Store
// the record before sending it, since some hubs verify before they answer.
func (r *Record) Take(now time.Time) *Request {
	s := r.first()
	if s == nil || s.Due.After(now) {
		return nil
	}
	const steps = 8 // Enough to reach lastRetry.
	failures := s.Attempts + s.Rounds*attemptsPerHub
	s.Asked, s.Due = now, now.Add(min(firstRetry<<(2*min(failures, steps)), lastRetry))
	s.Attempts++
	s.Exposed = s.Exposed || r.exposes(s.Hub)
	if s != r.Current {
		return &Request{Unsubscribe, *s}
	}
	return &Request{Subscribe, *s}
}

// Answered takes in the hub's answer to a request, which came from the address at.
func (r *Record) Answered(q *Request, at string, failure error, now time.Time) {
	s := r.Current
	if s == nil || s.Token != q.Token {
		return
	}
	if s.Exposed = s.Exposed || r.exposes(at); s.Attempts == 0 {
		return // The hub has already verified or denied it.
	}
	wait := verifyPatience
	if s.Denied, s.Problem = false, ""; failure != nil {
		wait, s.Problem = RetryAfter(failure), "cannot subscribe at "+fetch.Host(s.Hub)+": "+failure.Error()
	} else if s.Attempts > 1 {
		s.Problem = fetch.Host(s.Hub) + " takes our requests but does not verify them; check that public_url reaches feedwire"
	}
	if notBefore := now.Add(wait); s.Due.Before(notBefore) {
		s.Due = notBefore
	}
}

// RetryAfter returns how long a hub's refusal asks us to wait, or zero.
func RetryAfter(failure error) time.Duration {
	if status, ok := errors.AsType[*fetch.StatusError](failure); ok {
		return min(status.RetryAfter, catalog.Day)
	}
	return 0
}

// exposes reports whether strangers could read a request to address. Without
// allow_http, plain HTTP goes only to what the operator allowed.
func (r *Record) exposes(address string) bool {
	u, err := url.Parse(address)
	if err != nil || !r.AllowHTTP || u.Scheme != "http" || u.Hostname() == "localhost" {
		return false
	}
	ip, err := netip.ParseAddr(u.Hostname())
	return err != nil || !ip.IsLoopback() && !ip.IsPrivate()
}
