//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// serveFeeds runs a feedwire with some feeds, in ten projects, of which a hundred have failed.
func serveFeeds(b *testing.B, feeds int) *rig.Feedwire {
	origin := httptest.NewServer(http.NotFoundHandler())
	b.Cleanup(origin.Close)
	var config strings.Builder
	config.WriteString(onlyOnSync + "feeds:\n")
	for i := range feeds {
		project := fmt.Sprint("group-", i%10)
		if i%(feeds/100) == 1 {
			project = "broken"
		}
		fmt.Fprintf(&config, "- {id: blog-%06d, project: %s, url: \"%s/%x/feed.xml\"}\n", i, project, origin.URL, uint32(i)*2654435761)
	}
	feedwire := rig.Serve(b, config.String())
	feedwire.Call(http.MethodPost, "/projects/broken/sync?wait=true", "", nil)
	return feedwire
}

// afterAChange marks a page that is asked for just after a feed has changed.
const afterAChange = "#changed"

// BenchmarkConsolePages asks for each page among 1,000 and among 100,000 feeds in turn, and compares the medians.
func BenchmarkConsolePages(b *testing.B) {
	systems := []*rig.Feedwire{serveFeeds(b, 1000), serveFeeds(b, 100_000)}
	for _, path := range []string{
		"/", "/feeds", "/feeds?after=blog-000900", "/feeds?health=failing", "/feeds?health=paused", "/feeds?project=group-3",
		"/feeds?q=blog-000777", "/feeds?q=nowhere", "/feeds?q=nowhere&project=group-3", "/feeds?q=zq",
		"/feeds/blog-000001", "/new/automation", "/automations", "/accounts", "/outputs", "/posts", "/journal",
		"/feeds" + afterAChange, "/feeds?q=nowhere" + afterAChange,
	} {
		b.Run("GET "+path, func(b *testing.B) {
			times := make([][]float64, len(systems))
			for b.Loop() {
				for i, feedwire := range systems {
					if strings.HasSuffix(path, afterAChange) {
						feedwire.Put("/feeds/changed?check=false", `{"url": "http://127.0.0.1:1/", "paused": true}`)
					}
					start := time.Now()
					resp := getSignedIn(b.Context(), b, feedwire.URL+path)
					_, err := io.Copy(io.Discard, resp.Body)
					rig.Must(b, err)
					rig.Must(b, resp.Body.Close())
					times[i] = append(times[i], time.Since(start).Seconds()*1000)
				}
			}
			median := func(all []float64) float64 { slices.Sort(all); return all[len(all)/2] }
			few, many := median(times[0]), median(times[1])
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(few, "ms@1k")
			b.ReportMetric(many, "ms@100k")
			b.ReportMetric(many/few, "ratio")
		})
	}
}
