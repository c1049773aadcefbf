// Package subscription decides what to ask of a feed's hub, and when. It does no
// I/O and reads no clock.
package subscription

import (
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

// Record is all that is known of one feed's hubs. Its zero value knows of none.
type Record struct {
	Home      string // The feed's URL, which outlives the feed here, for unsubscribing.
	AllowHTTP bool
	Advert    calls.Advert

	Current *Subscription  // Nil if none is wanted.
	Off     string         // Why none is wanted.
	Leaving []Subscription // Those that are being cancelled.
}

// Subscription is one topic at one hub, with a callback of its own.
type Subscription struct {
	Hub, Topic string
	PublicURL  string
	Token      string // Names the callback.
	Secret     string
	Exposed    bool // The secret crossed the internet in the clear.

	Due      time.Time // When to send the hub a request.
	Asked    time.Time // When the last was sent.
	Attempts int       // The requests since the hub last verified one.
	Until    time.Time // The end of the lease.
	Denied   bool
	Problem  string

	Fallback bool `cbor:",omitempty"` // It was made because another of the feed's hubs failed.
	Rounds   int  `cbor:",omitempty"` // How often all of them have failed since one last verified.
}

// maxLeaving bounds a record whose feed names a new hub at every poll.
const maxLeaving = 4

// Learn takes in what a poll of the feed found.
func (r *Record) Learn(f *catalog.Feed, advert calls.Advert, now time.Time) {
	if advert.Missed && r.Current != nil && r.Current.Until.After(now) {
		// The hub may have dropped us without a word.
		r.Current.Due = agenda.Earliest(r.Current.Due, r.Current.Asked.Add(missedPause))
	}
	advert.Revision, advert.Missed = 0, false
	r.Home, r.Advert = f.URL, advert
}

// Settle makes the subscriptions follow the advert and the configuration. The
// feed is nil once it has been removed.
func (r *Record) Settle(f *catalog.Feed, publicURL string, now time.Time) {
	if f == nil || f.URL != r.Home {
		r.Advert = calls.Advert{}
	} else {
		r.AllowHTTP = f.AllowHTTP
	}
	want, err := r.wanted(f, publicURL)
	if s := r.Current; s != nil && (err != nil || !s.fits(want) || s.PublicURL != publicURL) {
		r.leave(now)
	}
	switch r.Off = ""; {
	case err != nil:
		r.Off = err.Error()
	case r.Current == nil:
		r.Current = newSubscription(want.Hubs[0], want.Topic, publicURL, now)
	case len(want.Hubs) > 1 && r.Current.hasFailed(now):
		r.Current = r.Current.successor(want.Hubs, now)
	}
	r.Leaving = slices.DeleteFunc(r.Leaving, func(s Subscription) bool { return s.Attempts >= maxFarewells && !s.Due.After(now) })
}

func newSubscription(hub, topic, publicURL string, now time.Time) *Subscription {
	return &Subscription{Hub: hub, Topic: topic, PublicURL: publicURL, Token: rand.Text(), Secret: rand.Text(), Due: now}
}

func (s *Subscription) fits(want offer) bool {
	return s.Topic == want.Topic && (s.Hub == want.Hubs[0] || s.Fallback && slices.Contains(want.Hubs, s.Hub))
}

// hasFailed reports whether the request that is due had better go to another hub.
func (s *Subscription) hasFailed(now time.Time) bool {
	return (s.Denied || s.Attempts >= attemptsPerHub) && !s.Due.After(now) && !s.Until.After(now)
}

// successor is a subscription at the next hub, which after the last is the first again.
func (s *Subscription) successor(hubs []string, now time.Time) *Subscription {
	i := slices.Index(hubs, s.Hub) + 1
	next := newSubscription(hubs[i%len(hubs)], s.Topic, s.PublicURL, now)
	next.Fallback, next.Rounds = true, s.Rounds+i/len(hubs)
	return next
}

func (r *Record) wanted(f *catalog.Feed, publicURL string) (offer, error) {
	if r.Advert.URL == "" {
		return offer{}, errNoHub
	}
	want, err := discover(r.Advert, f.IsPrivate())
	switch {
	case err != nil:
		return offer{}, err
	case publicURL == "":
		return offer{}, errors.New("the feed has a hub; set public_url to use it")
	case f.Paused:
		return offer{}, errors.New("the feed is paused")
	}
	return want, nil
}

func (r *Record) leave(now time.Time) {
	s := *r.Current
	r.Current = nil
	// Without a lease there is nothing to cancel, and a late verification is refused.
	if s.Until.After(now) {
		s.Attempts, s.Due = 0, now
		r.Leaving = append(r.Leaving[max(len(r.Leaving)+1-maxLeaving, 0):], s)
	}
}

// Empty reports whether a settled record is not worth keeping.
func (r *Record) Empty() bool { return r.Off == errNoHub.Error() && len(r.Leaving) == 0 }

// Next returns when the record next needs attention, or zero for never.
func (r *Record) Next(now time.Time) (next time.Time) {
	if s := r.first(); s != nil {
		next = s.Due
	}
	if r.Current != nil && r.Current.Until.After(now) {
		next = agenda.Earliest(next, r.Current.Until)
	}
	return next
}

// Status describes a settled record.
func (r *Record) Status(now time.Time) calls.PushStatus {
	switch s := r.Current; {
	case s == nil:
		return calls.PushStatus{State: calls.PushOff, Reason: r.Off}
	case s.Denied:
		return calls.PushStatus{State: calls.PushDenied, Reason: s.Problem}
	case s.Until.After(now):
		return calls.PushStatus{State: calls.PushActive, Until: s.Until}
	case s.Problem != "":
		return calls.PushStatus{State: calls.PushPending, Reason: s.Problem}
	default:
		return calls.PushStatus{State: calls.PushPending, Reason: "waiting for the hub to call public_url"}
	}
}

// Lapsed reports whether the lease has ended without being renewed.
func (r *Record) Lapsed(now time.Time) bool {
	return r.Current != nil && !r.Current.Until.IsZero() && !r.Current.Until.After(now)
}
