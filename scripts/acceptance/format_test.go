package acceptance

import (
	"archive/zip"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/shared/bus"
)

var keepFormat = flag.Bool("keep-format", false, "first store a data folder of the current format, which must be a new one")

// storedHost is fixed, since a stored feed's URL is.
const storedHost = "127.0.0.1:28471"

// storedBlog serves a feed of some posts to whoever has its login.
func storedBlog(t *testing.T) (posts *atomic.Int32) {
	posts = new(atomic.Int32)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer stored" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, `<rss version="2.0"><channel><title>Stored</title>`)
		for n := posts.Load(); n > max(posts.Load()-2, 0); n-- {
			fmt.Fprintf(w, `<item><guid>%d</guid><title>Post %[1]d</title><pubDate>0%[1]d Jan 2027 09:00 GMT</pubDate></item>`, n)
		}
		fmt.Fprint(w, `</channel></rss>`)
	}))
	listener, err := net.Listen("tcp", storedHost)
	rig.Must(t, errors.Join(err, server.Listener.Close()))
	server.Listener = listener
	server.Start()
	t.Cleanup(server.Close)
	return posts
}

// storeFormat leaves Post 1 departed, Post 2 listed, and Post 3 announced and waiting for its webhook.
func storeFormat(t *testing.T, posts *atomic.Int32) {
	feedwire := rig.Serve(t, "")
	feedwire.Put("/settings", `{"schedule": {"mode": "manual"}, "network": {"spacing": "0s"}, "retention": {"items": "5000w"}}`)
	posts.Store(2)
	feedwire.Put("/feeds/blog", `{"url": "http://`+storedHost+`/", "auth": {"bearer": "stored"}}`)
	feedwire.Put("/accounts/hook", `{"type": "webhook", "url": "http://`+storedHost+`/", "disabled": true}`)
	feedwire.Put("/automations/all", `{"feeds": ["blog"], "accounts": ["hook"]}`)
	feedwire.Put("/automations/later", `{"feeds": ["blog"], "accounts": ["hook"], "when": {"after": "5000w"}}`)
	feedwire.Put("/outputs/all", `{"feeds": ["blog"], "title": "All", "public": true}`)
	feedwire.Sync()
	posts.Store(3)
	feedwire.Sync()
	feedwire.Items(1)
	feedwire.Stop()

	file, err := os.OpenFile(fmt.Sprintf("testdata/format-%d.zip", bus.Format), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	rig.Must(t, errors.Join(err, os.Remove(filepath.Join(feedwire.Data, "addresses.json"))))
	archive := zip.NewWriter(file)
	rig.Must(t, errors.Join(archive.AddFS(os.DirFS(feedwire.Data)), archive.Close(), file.Close()))
}

func TestTheDataOfEveryFormatOpensWhole(t *testing.T) {
	t.Parallel()
	posts := storedBlog(t)
	if *keepFormat {
		storeFormat(t, posts)
	}
	for format := 1; format <= bus.Format; format++ {
		for _, fromTheLog := range []bool{false, true} {
			archive, err := zip.OpenReader(fmt.Sprintf("testdata/format-%d.zip", format))
			rig.Must(t, err)
			feedwire, receiver := rig.New(t, ""), rig.NewReceiver(t)
			rig.Must(t, errors.Join(os.CopyFS(feedwire.Data, archive), archive.Close()))
			if fromTheLog {
				rig.Must(t, os.RemoveAll(filepath.Join(feedwire.Data, "badger")))
			}
			feedwire.Start()
			for _, newest := range []int32{2, 4} {
				posts.Store(newest)
				feedwire.Sync()
			}
			feedwire.Put("/accounts/hook", fmt.Sprintf(`{"type": "webhook", "url": %q, "secret": %q}`, receiver.URL, rig.Secret))
			feedwire.Drain()
			expectEvents(t, "the webhook", rig.Events(receiver.Await(2)), "new Post 3", "new Post 4")
			expectEvents(t, "ITEMS", feedwire.Items(2), "new Post 3", "new Post 4")
			if _, items := feedwire.Request(http.MethodGet, "/outputs/all/items", ""); strings.Count(items, `"Post `) != 4 {
				t.Errorf("the output has %s", items)
			}
			feedwire.Stop()
		}
	}
}
