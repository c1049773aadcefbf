package rig

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"hash"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Hub is a WebSub hub. Like websub.rocks's, it verifies before it answers. The
// configuration must allow 127.0.0.1, since a hub is an address learnt from a feed.
type Hub struct {
	URL string

	t           T
	client      *http.Client
	mu          sync.Mutex
	lease       time.Duration
	intercept   func(http.ResponseWriter, *http.Request) bool
	subscribers map[string][]Subscriber // By topic, the newest last.
}

// Subscriber is a subscription that a Hub has verified.
type Subscriber struct {
	Topic, Callback, Secret string
	Verified                int // How often; more than once if it was renewed.

	until  time.Time
	client *http.Client
}

// NewHub starts a hub that grants leases of a day.
func NewHub(t T) *Hub {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}, Timeout: patience}
	h := &Hub{t: t, client: client, lease: 24 * time.Hour, subscribers: map[string][]Subscriber{}}
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	t.Cleanup(client.CloseIdleConnections)
	h.URL = server.URL + "/hub"
	return h
}

// Public gives feedwire an address that lasts across restarts, and returns it for public_url.
func (f *Feedwire) Public() string {
	address := fmt.Sprint("127.0.0.1:", FreePort(f.t))
	f.Env = append(f.Env, "FEEDWIRE_LISTEN="+address)
	return "http://" + address
}

// Links returns the elements with which an Atom feed names the hub, for Blog.SetHead.
func (h *Hub) Links(topic string) string {
	return fmt.Sprintf(`<link rel="hub" href=%q/><link rel="self" href=%q/>`, h.URL, topic)
}

// Grant sets the lease of later subscriptions, in whole seconds.
func (h *Hub) Grant(lease time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lease = lease
}

// Intercept lets a function see each request first, and answer it by returning true.
func (h *Hub) Intercept(intercept func(http.ResponseWriter, *http.Request) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.intercept = intercept
}

func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	intercept, lease := h.intercept, h.lease
	h.mu.Unlock()
	if intercept != nil && intercept(w, r) {
		return
	}
	mode, s := r.PostFormValue("hub.mode"), h.SubscriberOf(r)
	if mode != "subscribe" && mode != "unsubscribe" || s.Topic == "" || s.Callback == "" || len(s.Secret) >= 200 || r.PostFormValue("hub.verify") == "" {
		h.t.Errorf("the hub got a bad request: %s %v", r.Method, r.PostForm)
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	// Subscribed first, so that it gets whatever is published once feedwire counts on it.
	if mode == "subscribe" {
		h.change(s, func(known *Subscriber) { known.Secret, known.until = s.Secret, time.Now().Add(lease) })
	}
	challenge := rand.Text()
	status, answer := s.Get(url.Values{
		"hub.mode": {mode}, "hub.topic": {s.Topic}, "hub.challenge": {challenge}, "hub.lease_seconds": {strconv.Itoa(int(lease.Seconds()))},
	})
	switch {
	case status/100 != 2 || answer != challenge:
		w.WriteHeader(http.StatusConflict)
		return
	case mode == "subscribe":
		h.change(s, func(known *Subscriber) { known.Verified++ })
	default:
		h.change(s, func(known *Subscriber) { known.until = time.Time{} })
	}
	w.WriteHeader(http.StatusAccepted)
}

// SubscriberOf reads a request to the hub.
func (h *Hub) SubscriberOf(r *http.Request) Subscriber {
	return Subscriber{Topic: r.PostFormValue("hub.topic"), Callback: r.PostFormValue("hub.callback"), Secret: r.PostFormValue("hub.secret"), client: h.client}
}

func (h *Hub) change(s Subscriber, change func(*Subscriber)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	i := slices.IndexFunc(h.subscribers[s.Topic], func(known Subscriber) bool { return known.Callback == s.Callback })
	if i < 0 {
		i, h.subscribers[s.Topic] = len(h.subscribers[s.Topic]), append(h.subscribers[s.Topic], s)
	}
	change(&h.subscribers[s.Topic][i])
}

// Subscribers returns those of a topic whose leases are running, the newest last.
func (h *Hub) Subscribers(topic string) []Subscriber {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(h.subscribers[topic]), func(s Subscriber) bool { return time.Now().After(s.until) })
}

// Await waits until a topic's newest subscriber has been verified so many times.
func (h *Hub) Await(topic string, verified int) (newest Subscriber) {
	h.t.Helper()
	Eventually(h.t, "the hub has verified "+topic, func() bool {
		for _, s := range h.Subscribers(topic) {
			newest = s
		}
		return newest.Verified >= verified
	})
	return newest
}

// Publish pushes a document to a topic's subscribers, and reports whether there were some and all took it.
func (h *Hub) Publish(topic string, document []byte) bool {
	subscribers, taken := h.Subscribers(topic), true
	for _, s := range subscribers {
		taken = s.Push(document, s.Sign("sha256", document))/100 == 2 && taken
	}
	return taken && len(subscribers) > 0
}

// Sign returns a body's X-Hub-Signature, by sha1, sha256, sha384 or sha512.
func (s Subscriber) Sign(method string, body []byte) string {
	methods := map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New}
	mac := hmac.New(methods[method], []byte(s.Secret))
	mac.Write(body)
	return fmt.Sprintf("%s=%x", method, mac.Sum(nil))
}

// Push POSTs to the callback, and returns the status, or zero if there was no answer.
func (s Subscriber) Push(body []byte, signature string) int {
	header := http.Header{"Content-Type": {"application/atom+xml"}}
	if signature != "" {
		header.Set("X-Hub-Signature", signature)
	}
	status, _ := s.call(http.MethodPost, s.Callback, header, body)
	return status
}

// Get is Push for a verification or denial, and also returns the answer.
func (s Subscriber) Get(query url.Values) (int, string) {
	return s.call(http.MethodGet, s.Callback+"?"+query.Encode(), http.Header{}, nil)
}

func (s Subscriber) call(method, address string, header http.Header, body []byte) (int, string) {
	req, err := http.NewRequest(method, address, bytes.NewReader(body))
	if err != nil {
		return 0, err.Error()
	}
	req.Header = header
	resp, err := s.client.Do(req)
	if err != nil {
		return 0, err.Error()
	}
	defer resp.Body.Close()
	answer, _ := io.ReadAll(resp.Body) // One that is cut short matches no challenge.
	return resp.StatusCode, string(answer)
}
