package subscription

import (
	"errors"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
)

const (
	feedURL   = "https://blog.example/feed"
	hubURL    = "https://hub.example/"
	publicURL = "https://feedwire.example"
)

func TestDiscover(t *testing.T) {
	const channel = "https://www.youtube.com/feeds/videos.xml?channel_id=UCa1-b2"
	for name, c := range map[string]struct {
		advert  calls.Advert
		private bool
		want    offer
		err     error
	}{
		"combined, relative and awkward headers": {
			advert: calls.Advert{Links: []string{`</x>; title="a, <b>; rel=hub"; rel=next, </hub?a=1,2;3>;REL=Hub , <topic>; rel="canonical self"`}},
			want:   offer{[]string{"https://blog.example/hub?a=1,2;3"}, "https://blog.example/topic"},
		},
		"the header's hub with the document's self": {
			advert: calls.Advert{Links: []string{"<" + hubURL + ">; rel=hub"}, Hubs: []string{"https://other.example/"}, Self: "https://blog.example/é"},
			want:   offer{[]string{hubURL}, "https://blog.example/é"},
		},
		"HTTPS first":            {advert: calls.Advert{Hubs: []string{"http://plain.example/", hubURL, hubURL}}, want: offer{[]string{hubURL, "http://plain.example/"}, feedURL}},
		"no web address":         {advert: calls.Advert{Hubs: []string{"mailto:hub@example.org"}}, err: errNoHub},
		"private, with no self":  {advert: calls.Advert{Hubs: []string{hubURL}}, private: true, err: errNoSelf},
		"private, with a self":   {advert: calls.Advert{Hubs: []string{hubURL}, Self: feedURL}, private: true, want: offer{[]string{hubURL}, feedURL}},
		"a YouTube channel":      {advert: calls.Advert{URL: channel}, want: offer{[]string{youTubeHub}, strings.Replace(channel, "/feeds", "/xml/feeds", 1)}},
		"a private YouTube feed": {advert: calls.Advert{URL: channel}, private: true, err: errNoHub},
		"a YouTube playlist":     {advert: calls.Advert{URL: "https://www.youtube.com/feeds/videos.xml?playlist_id=PL1"}, err: errNoHub},
	} {
		if c.advert.URL == "" {
			c.advert.URL = feedURL
		}
		if got, err := discover(c.advert, c.private); !reflect.DeepEqual(got, c.want) || !errors.Is(err, c.err) {
			t.Errorf("%s: got %v, %v; want %v, %v", name, got, err, c.want, c.err)
		}
	}
}

// story is a record on a clock of its own.
type story struct {
	Record
	t    *testing.T
	feed *catalog.Feed
	now  time.Time
}

func begin(t *testing.T) *story {
	s := &story{t: t, feed: &catalog.Feed{URL: feedURL}, now: time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)}
	s.poll(calls.Advert{Hubs: []string{hubURL}})
	return s
}

func (s *story) poll(advert calls.Advert) {
	advert.URL = feedURL
	s.Learn(s.feed, advert, s.now)
	s.Settle(s.feed, publicURL, s.now)
}

// nextRequest moves the clock on to the next request, and returns it with the time that passed.
func (s *story) nextRequest() (*Request, time.Duration) {
	for began := s.now; !s.Next(s.now).IsZero(); {
		if next := s.Next(s.now); next.After(s.now) {
			s.now = next
		}
		s.Settle(s.feed, publicURL, s.now)
		if q := s.Take(s.now); q != nil {
			return q, s.now.Sub(began)
		}
	}
	return nil, 0
}

func (s *story) grant(q *Request, seconds string) {
	s.t.Helper()
	if !s.Verify(Verification{Token: q.Token, Mode: q.Mode, Topic: q.Topic, LeaseSeconds: seconds}, s.now) {
		s.t.Fatalf("the verification of %s was refused", q.Mode)
	}
	s.Answered(q, q.Hub, nil, s.now)
}

func (s *story) expect(state calls.PushState) {
	s.t.Helper()
	if got := s.Status(s.now); got.State != state {
		s.t.Fatalf("the status is %v, want %s", got, state)
	}
}

func TestRenewsAtTwoThirdsOfTheLease(t *testing.T) {
	for granted, want := range map[string]time.Duration{"30": 20 * time.Second, "86400": 16 * time.Hour, "": 16 * time.Hour, "315360000": 160 * time.Hour} {
		s := begin(t)
		q, _ := s.nextRequest()
		s.grant(q, granted)
		if _, wait := s.nextRequest(); wait != want {
			t.Errorf("a lease of %q was renewed after %v, want %v", granted, wait, want)
		}
		s.expect(calls.PushActive)
	}
}

func TestFailedRenewalBacksOffAndLapses(t *testing.T) {
	s := begin(t)
	q, _ := s.nextRequest()
	s.grant(q, "3600")
	q, _ = s.nextRequest()
	s.Answered(q, q.Hub, &fetch.StatusError{Status: http.StatusServiceUnavailable, RetryAfter: 2 * time.Minute}, s.now)
	q, wait := s.nextRequest()
	if s.expect(calls.PushActive); wait != 2*time.Minute {
		t.Errorf("Retry-After gave a wait of %v", wait)
	}
	for range 40 {
		s.Answered(q, q.Hub, errors.New("down"), s.now)
		q, wait = s.nextRequest()
	}
	if s.expect(calls.PushPending); wait != lastRetry || !s.Lapsed(s.now) {
		t.Errorf("the wait is %v, and lapsed is %v", wait, s.Lapsed(s.now))
	}
}

func TestHubThatNeverVerifiesIsNamed(t *testing.T) {
	s := begin(t)
	for range 2 {
		q, _ := s.nextRequest()
		s.Answered(q, q.Hub, nil, s.now)
	}
	if reason := s.Status(s.now).Reason; !strings.Contains(reason, "check that public_url") {
		t.Errorf("the reason is %q", reason)
	}
}

func TestUnaskedVerificationExtendsNothing(t *testing.T) {
	s := begin(t)
	q, _ := s.nextRequest()
	s.grant(q, "60")
	if s.Verify(Verification{Token: q.Token, Mode: Subscribe, Topic: q.Topic}, s.now) {
		t.Error("it was agreed to")
	}
}

func TestMissedItemsRenewAtMostHourly(t *testing.T) {
	s := begin(t)
	q, _ := s.nextRequest()
	s.grant(q, "864000")
	s.poll(calls.Advert{Hubs: []string{hubURL}, Missed: true})
	if _, wait := s.nextRequest(); wait != time.Hour {
		t.Errorf("it was renewed after %v", wait)
	}
}

func TestMovingHubsLeavesTheOldOne(t *testing.T) {
	s := begin(t)
	old, _ := s.nextRequest()
	s.grant(old, "86400")
	s.poll(calls.Advert{Hubs: []string{"https://next.example/"}})
	join, _ := s.nextRequest()
	leave, _ := s.nextRequest()
	if join.Mode != Subscribe || join.Token == old.Token || join.Secret == old.Secret || leave.Mode != Unsubscribe || leave.Hub != hubURL {
		t.Fatalf("asked %+v and %+v", join, leave)
	}
	if s.grant(leave, ""); s.Receiving(old.Token) != nil || len(s.Leaving) > 0 {
		t.Error("the old subscription lives on")
	}
}

const spareHub = "https://spare.example/"

// failUntil fails every request until one goes to a hub, and returns that with the time that passed.
func (s *story) failUntil(hub string) (*Request, time.Duration) {
	s.t.Helper()
	for began := s.now; s.now.Sub(began) < 30*catalog.Day; {
		q, _ := s.nextRequest()
		if q.Hub == hub {
			return q, s.now.Sub(began)
		}
		s.Answered(q, q.Hub, errors.New("down"), s.now)
	}
	s.t.Fatalf("%s was never asked", hub)
	return nil, 0
}

func TestFailingHubGivesWayToTheNextForAsLongAsThatWorks(t *testing.T) {
	s, both := begin(t), calls.Advert{Hubs: []string{hubURL, spareHub}}
	s.poll(both)
	first := *s.Current
	q, wait := s.failUntil(spareHub)
	if wait > 2*time.Minute || q.Token == first.Token || q.Secret == first.Secret {
		t.Fatalf("after %v asked %+v", wait, q)
	}
	s.grant(q, "86400")
	s.poll(both)
	renewal, _ := s.nextRequest()
	if s.expect(calls.PushActive); renewal.Token != q.Token {
		t.Fatalf("renewed with %+v", renewal)
	}
	if _, wait := s.failUntil(hubURL); wait < 8*time.Hour {
		t.Errorf("a lease with 8 hours left was given up after %v", wait)
	}
}

func TestDenialIsFollowedByTheNextHub(t *testing.T) {
	s := begin(t)
	s.poll(calls.Advert{Hubs: []string{hubURL, spareHub}})
	q, _ := s.nextRequest()
	s.Verify(Verification{Token: q.Token, Mode: Denied, Topic: q.Topic}, s.now)
	if q, wait := s.nextRequest(); q.Hub != spareHub || wait != deniedPause {
		t.Errorf("after %v asked %s", wait, q.Hub)
	}
}

func TestHubsThatAllFailAreStillBackedOffFrom(t *testing.T) {
	s := begin(t)
	s.poll(calls.Advert{Hubs: []string{hubURL, spareHub}})
	for range 4 {
		s.failUntil(spareHub)
		s.failUntil(hubURL)
	}
	if _, wait := s.nextRequest(); wait != lastRetry {
		t.Errorf("the wait is %v", wait)
	}
}

func TestRemovedFeedIsForgottenEvenIfItsHubIsDead(t *testing.T) {
	s := begin(t)
	q, _ := s.nextRequest()
	s.grant(q, "86400")
	s.feed = nil
	asked := 0
	for q, _ := s.nextRequest(); q != nil; q, _ = s.nextRequest() {
		asked++
	}
	if asked != maxFarewells || !s.Empty() {
		t.Errorf("asked %d times, and kept %+v", asked, s.Record)
	}
}

func TestSecretSentInTheClearIsExposed(t *testing.T) {
	for hub, want := range map[string]bool{"http://hub.example/": true, "http://10.0.0.1/": false, hubURL: false} {
		s := begin(t)
		s.feed.AllowHTTP = true
		s.poll(calls.Advert{Hubs: []string{hub}})
		q, _ := s.nextRequest()
		if q.Exposed != want {
			t.Errorf("%s: exposed is %v", hub, q.Exposed)
		}
		if s.Answered(q, "http://redirected.example/", nil, s.now); !s.Current.Exposed {
			t.Errorf("%s: a redirect to plain HTTP went unnoticed", hub)
		}
	}
}
