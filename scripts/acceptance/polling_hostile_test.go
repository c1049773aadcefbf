package acceptance

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// hostileFeeds configures a feed on each of some servers, which the poller takes for as many hosts.
func hostileFeeds(t *testing.T, count int, handler http.HandlerFunc) string {
	var feeds strings.Builder
	for i := range count {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		feeds.WriteString(polled(server.URL, "", fmt.Sprint("hostile", i)))
	}
	return feeds.String()
}

func TestAThousandHangingHostsDelayNoOther(t *testing.T) {
	t.Parallel()
	const hosts = 1000
	var hanging atomic.Int32
	blog := rig.NewBlog(t)
	rig.Serve(t, "network: {spacing: 0}\nfeeds:\n"+polled(blog.URL, "every: 20ms", "blog")+hostileFeeds(t, hosts, func(_ http.ResponseWriter, r *http.Request) {
		hanging.Add(1)
		defer hanging.Add(-1)
		<-r.Context().Done()
	}))
	rig.Eventually(t, "all of them hang", func() bool { return hanging.Load() == hosts })
	before := len(blog.Statuses())
	rig.Eventually(t, "the healthy feed is checked", func() bool { return len(blog.Statuses()) >= before+20 })
	if left := hanging.Load(); left != hosts {
		t.Errorf("the healthy feed had to wait until %d hosts timed out", hosts-left)
	}
}

func TestLargeStalledBodiesDoNotStopALargeHealthyFeed(t *testing.T) {
	t.Parallel()
	const hosts = 100
	var begun atomic.Int32
	filler := bytes.Repeat([]byte(" "), 6<<20)
	blog := rig.NewBlog(t)
	blog.Add(rig.Article{Title: "Long", Text: strings.Repeat("word ", 150_000)})
	f := rig.New(t, manual+"feeds:\n"+polled(blog.URL, "", "blog")+hostileFeeds(t, hosts, func(w http.ResponseWriter, r *http.Request) {
		begun.Add(1)
		_, _ = w.Write(filler)
		<-r.Context().Done()
	}))
	f.Env = append(f.Env, "GOMEMLIMIT=256MiB")
	f.Start()
	f.Call(http.MethodPost, "/sync", "", nil)
	rig.Eventually(t, "all of them have begun", func() bool { return begun.Load() == hosts })
	blog.Publish("New")
	askForChecks(f, "/feeds/blog/sync")
	if s := f.FeedStatus("blog"); s.Error != "" || s.Items != 2 {
		t.Errorf("%+v", s)
	}
}
