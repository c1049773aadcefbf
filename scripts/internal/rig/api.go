package rig

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/journal"
)

// Request calls a path under /api/v1 with the token, and returns the answer whatever its status.
func (f *Feedwire) Request(method, path, body string) (int, string) {
	f.t.Helper()
	return f.request(method, "/api/v1"+path, body)
}

// Get returns what is at a path outside the API.
func (f *Feedwire) Get(path string) string {
	f.t.Helper()
	status, body := f.request(http.MethodGet, path, "")
	if status != http.StatusOK {
		f.t.Fatalf("GET %s: %d %.200s", path, status, body)
	}
	return body
}

// Metric returns the value of a series, written as /metrics writes it.
func (f *Feedwire) Metric(series string) (value float64) {
	f.t.Helper()
	_, rest, _ := strings.Cut(f.Get("/metrics"), "\n"+series+" ")
	if _, err := fmt.Sscan(rest, &value); err != nil {
		f.t.Fatalf("/metrics has no %s", series)
	}
	return value
}

func (f *Feedwire) request(method, path, body string) (int, string) {
	f.t.Helper()
	req, err := http.NewRequestWithContext(f.t.Context(), method, f.URL+path, strings.NewReader(body))
	Must(f.t, err)
	req.Header.Set("Authorization", "Bearer "+Token)
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultClient.Do(req)
	Must(f.t, err)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	Must(f.t, err)
	return resp.StatusCode, string(answer)
}

// Call is Request for a call that must succeed. It decodes the answer into result, if any.
func (f *Feedwire) Call(method, path, body string, result any) {
	f.t.Helper()
	status, answer := f.Request(method, path, body)
	if status/100 != 2 {
		f.t.Fatalf("%s %s: %d %s", method, path, status, answer)
	}
	if result != nil {
		Must(f.t, json.Unmarshal([]byte(answer), result))
	}
}

// Put saves an entry given as JSON.
func (f *Feedwire) Put(path, body string) {
	f.t.Helper()
	f.Call(http.MethodPut, path, body, nil)
}

// Sync checks every feed, and waits until the posts that follow are queued.
func (f *Feedwire) Sync() (result calls.SyncResult) {
	f.t.Helper()
	f.Call(http.MethodPost, "/sync?wait=true", "", &result)
	return result
}

// FeedStatus is a feed's status in the API.
type FeedStatus struct {
	calls.FeedStatus
	Push    string `json:"push"`
	Waiting int    `json:"waiting"`
}

// FeedStatus returns a feed's status.
func (f *Feedwire) FeedStatus(id string) FeedStatus {
	f.t.Helper()
	var shown struct{ Status FeedStatus }
	f.Call(http.MethodGet, "/feeds/"+id, "", &shown)
	return shown.Status
}

// Posts lists the posts that a query selects, newest first.
func (f *Feedwire) Posts(query string) []calls.Post {
	f.t.Helper()
	return list[calls.Post](f, "/posts?"+query)
}

// Journal lists the entries that a query selects, newest first.
func (f *Feedwire) Journal(query string) []journal.Entry {
	f.t.Helper()
	return list[journal.Entry](f, "/journal?"+query)
}

// Drain waits until no post is waiting.
func (f *Feedwire) Drain() {
	f.t.Helper()
	Eventually(f.t, "no post is waiting", func() bool {
		var status struct{ Posts struct{ Waiting int } }
		f.Call(http.MethodGet, "/status", "", &status)
		return status.Posts.Waiting == 0
	})
}

func list[Item any](f *Feedwire, path string) (all []Item) {
	f.t.Helper()
	for after, more := "", true; more; more = after != "" {
		var page struct {
			Items []Item
			Next  string
		}
		f.Call(http.MethodGet, path+"&after="+after, "", &page)
		all, after = append(all, page.Items...), page.Next
	}
	return all
}
