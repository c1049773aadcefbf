package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/fetch"
)

const (
	originsOfEachKind = 20
	memoryCap         = 512 << 20
	forgedPushes      = 5000
	oversizedPushes   = 40
)

// menace is a kind of hostile origin, and what its failed check must say.
type menace struct {
	serve http.HandlerFunc
	cause string
}

func menaces(t rig.T) map[string]menace {
	var bomb bytes.Buffer
	zip := gzip.NewWriter(&bomb)
	_, _ = zip.Write(make([]byte, 256<<20))
	rig.Must(t, zip.Close())
	forbidden := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Errorf("a server that is not allowed was reached") }))
	t.Cleanup(forbidden.Close)
	stream := func(chunk []byte, gap time.Duration) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			for _, err := w.Write(chunk); err == nil && agenda.Pause(r.Context(), gap); _, err = w.Write(chunk) {
				w.(http.Flusher).Flush()
			}
		}
	}
	return map[string]menace{
		"bomb": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(bomb.Bytes())
		}, "larger than the limit"},
		"endless":   {stream(make([]byte, 1<<20), 0), "larger than the limit"},
		"trickle":   {stream([]byte(" "), time.Second), "slow"},
		"loop":      {func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path, http.StatusFound) }, "redirects"},
		"forbidden": {func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, forbidden.URL, http.StatusFound) }, "private address"},
	}
}

// hostile sets many bad origins and forged pushes on feedwire at once, under a memory cap.
func hostile(t rig.T) {
	w, kinds := newWorld(t), menaces(t)
	var servers []*httptest.Server
	t.Cleanup(func() {
		for _, server := range servers {
			server.Close()
		}
	})
	feedwire := w.single(func(f *rig.Feedwire) { f.Env = append(f.Env, fmt.Sprint("GOMEMLIMIT=", memoryCap)) })
	stop, began := w.publish(), time.Now()
	for kind, m := range kinds {
		for i := range originsOfEachKind {
			server := httptest.NewServer(m.serve)
			servers = append(servers, server)
			feedwire.Put(fmt.Sprintf("/feeds/%s%d?check=false", kind, i), fmt.Sprintf(`{"url": %q}`, server.URL+"/feed"))
		}
	}
	floodWithPushes(w)
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		var last time.Time
		for i := range originsOfEachKind {
			var status rig.FeedStatus
			rig.Eventually(t, kind+" is refused", func() bool { status = feedwire.FeedStatus(fmt.Sprint(kind, i)); return status.Error != "" })
			if !strings.Contains(status.Error, kinds[kind].cause) && status.Error != fetch.ErrCrowded.Error() {
				t.Errorf("%s was refused with %q", kind, status.Error)
			}
			last = slices.MaxFunc([]time.Time{last, status.LastCheck}, time.Time.Compare)
		}
		fmt.Printf("  %d × %s: all refused within %v\n", originsOfEachKind, kind, last.Sub(began).Round(100*time.Millisecond))
	}
	stop()
	peak := feedwire.Gauge("VmHWM")
	fmt.Printf("  healthy feeds were delayed by at most %v; memory peaked at %d of %d MiB\n", w.longestDelay(began), peak>>20, memoryCap>>20)
	if peak > memoryCap*5/4 {
		t.Errorf("memory went well past the cap")
	}
	w.verify(feedwire, feedwire.NATSURL)
}

// floodWithPushes knows a real callback, as someone who has read a hub's log would.
func floodWithPushes(w *world) {
	subscriber, began := w.hub.Await(w.blogs[0].URL, 1), time.Now()
	forged := []byte(`<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>x</id><title>Forged</title></entry></feed>`)
	oversized := make([]byte, 65<<20)
	var sent atomic.Int32
	var senders sync.WaitGroup
	for range 20 {
		senders.Go(func() {
			for n := sent.Add(1); n <= forgedPushes+oversizedPushes; n = sent.Add(1) {
				if n > oversizedPushes {
					subscriber.Push(forged, "sha256="+strings.Repeat("0", 64))
				} else if subscriber.Push(oversized, "sha256=00")/100 == 2 {
					w.t.Errorf("an oversized push was acknowledged")
				}
			}
		})
	}
	senders.Wait()
	fmt.Printf("  %d forged and %d oversized pushes: all answered within %v\n", forgedPushes, oversizedPushes, time.Since(began).Round(100*time.Millisecond))
}
