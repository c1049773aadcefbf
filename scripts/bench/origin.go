package main

import (
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

const hostCount = 50

// origin serves the feeds from many hosts, and takes the webhooks.
type origin struct {
	feeds    int
	sites    []string
	hookURL  string
	env      []string // What a client needs in order to trust it.
	shape    func(feed int) shape
	hookLag  time.Duration
	rendered sync.Map

	build, newest                   atomic.Int64
	fetched, notModified, delivered atomic.Int64
}

func newOrigin(t rig.T, feeds int, shape func(int) shape) *origin {
	o := &origin{feeds: feeds, shape: shape}
	for host := range hostCount {
		server := httptest.NewUnstartedServer(http.HandlerFunc(o.serveFeed))
		t.Cleanup(server.Close)
		if *secure {
			// The test certificate is for 127.0.0.1, so these hosts differ by port.
			server.StartTLS()
			roots := filepath.Join(t.TempDir(), "roots.pem")
			rig.Must(t, os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
			o.env = []string{"SSL_CERT_FILE=" + roots}
		} else {
			listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.%d:0", host+2))
			rig.Must(t, errors.Join(err, server.Listener.Close()))
			server.Listener = listener
			server.Start()
		}
		o.sites = append(o.sites, server.URL)
	}
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		time.Sleep(o.hookLag)
		o.delivered.Add(1)
	}))
	t.Cleanup(hook.Close)
	o.hookURL = hook.URL
	return o
}

// site spreads every kind of feed over every host.
func (o *origin) site(feed int) string { return o.sites[(feed+feed/hostCount)%hostCount] }

func (o *origin) feedURL(feed int) string { return o.site(feed) + "/feed/" + strconv.Itoa(feed) }

func (o *origin) urls() []string {
	urls := make([]string, o.feeds)
	for i := range urls {
		urls[i] = o.feedURL(i)
	}
	return urls
}

// rebuild moves every feed's build date, and adds some items to each.
func (o *origin) rebuild(items int) {
	o.newest.Add(int64(items))
	o.build.Add(1)
}

func (o *origin) serveFeed(w http.ResponseWriter, r *http.Request) {
	feed, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/feed/"))
	if err != nil {
		// Any other address is the site's icon, so that Miniflux finds one and stops looking.
		_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 16, 16)))
		return
	}
	build := o.build.Load()
	etag := `"` + strconv.FormatInt(build, 10) + `"`
	w.Header().Set("ETag", etag)
	if r.Header.Get("If-None-Match") == etag {
		o.notModified.Add(1)
		w.WriteHeader(http.StatusNotModified)
		return
	}
	s, site, newest := o.shape(feed), o.site(feed), int(o.newest.Load())
	head, tail := s.envelope(site, feed, epoch.Add(time.Duration(build)*time.Minute), "")
	body := []byte(head)
	for n := newest; n > newest-s.items; n-- {
		body = append(body, o.item(s, site, feed, n)...)
	}
	body = append(body, tail...)
	if *secure && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		var packed bytes.Buffer
		zip := gzip.NewWriter(&packed)
		_, _ = zip.Write(body)
		_ = zip.Close()
		body = packed.Bytes()
		w.Header().Set("Content-Encoding", "gzip")
	}
	w.Header().Set("Content-Type", "application/xml")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	o.fetched.Add(1)
	_, _ = w.Write(body)
}

// item remembers what it rendered, so that the origin keeps up with its clients.
func (o *origin) item(s shape, site string, feed, n int) string {
	const mostRemembered = 10_000
	if o.feeds > mostRemembered {
		return s.item(site, feed, n)
	}
	text, known := o.rendered.Load([2]int{feed, n})
	if !known {
		text, _ = o.rendered.LoadOrStore([2]int{feed, n}, s.item(site, feed, n))
	}
	return text.(string)
}
