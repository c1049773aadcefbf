package rig

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/feedwire/feedwire/shared/event"
)

// Secret is what every Receiver expects its webhooks to be signed with.
const Secret = "whsec_dGhlIHJpZyBzaWducyBpdHMgd2ViaG9va3Mgc28u"

// Delivery is a webhook that a Receiver accepted.
type Delivery struct {
	ID     string
	Event  event.Event
	Header http.Header
	Body   []byte
	At     time.Time
}

// Receiver takes webhooks, and verifies each with the reference library.
type Receiver struct {
	URL string

	t          T
	mu         sync.Mutex
	deliveries []Delivery
	intercept  func(http.ResponseWriter, Delivery) bool
}

// NewReceiver starts a receiver.
func NewReceiver(t T) *Receiver {
	r := &Receiver{t: t}
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	r.URL = server.URL + "/hook"
	return r
}

// Account returns the receiver as an account of the configuration file.
func (r *Receiver) Account(id string) string {
	return `{id: ` + id + `, type: webhook, url: "` + r.URL + `", secret: "` + Secret + `"}`
}

// Intercept lets a function see each webhook first, and refuse it by answering and returning true.
func (r *Receiver) Intercept(intercept func(http.ResponseWriter, Delivery) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.intercept = intercept
}

func (r *Receiver) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return // The sender was killed.
	}
	delivery := Delivery{ID: req.Header.Get("webhook-id"), Header: req.Header, Body: body, At: time.Now()}
	verifier, err := standardwebhooks.NewWebhook(Secret)
	if err == nil {
		err = verifier.Verify(body, req.Header)
	}
	if err == nil {
		err = json.Unmarshal(body, &delivery.Event)
	}
	if err != nil {
		r.t.Errorf("bad webhook: %v", err)
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.mu.Lock()
	intercept := r.intercept
	r.mu.Unlock()
	if intercept != nil && intercept(w, delivery) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deliveries = append(r.deliveries, delivery)
}

// Await waits for at least some deliveries, and returns them all, repeats included.
func (r *Receiver) Await(atLeast int) []Delivery {
	r.t.Helper()
	Eventually(r.t, "the webhooks arrive", func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		return len(r.deliveries) >= atLeast
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.deliveries)
}

// Events returns the events of some deliveries as a receiver would act on them: each id once.
func Events(deliveries []Delivery) (events []event.Event) {
	seen := map[string]bool{}
	for _, delivery := range deliveries {
		if !seen[delivery.ID] {
			events, seen[delivery.ID] = append(events, delivery.Event), true
		}
	}
	return events
}
