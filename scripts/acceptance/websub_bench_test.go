package acceptance

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// BenchmarkPushToWebhook pushes 200 new items a second, spread over 50 feeds.
func BenchmarkPushToWebhook(b *testing.B) {
	const feeds, atom = 50, `<feed xmlns="http://www.w3.org/2005/Atom"><title>T</title>%s</feed>`
	hub, receiver, f := rig.NewHub(b), rig.NewReceiver(b), rig.New(b, "")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, atom, hub.Links("http://"+r.Host+r.URL.Path))
	}))
	b.Cleanup(site.Close)
	topic := func(i int) string { return fmt.Sprint(site.URL, "/", i%feeds) }
	config := hubSettings(f.Public()) + "accounts: [" + receiver.Account("hook") + "]\nautomations: [{id: all, feeds: ['*'], accounts: [hook]}]\nfeeds:\n"
	for i := range feeds {
		config += fmt.Sprintf("  - {id: feed-%d, url: %q}\n", i, topic(i))
	}
	f.Configure(config)
	f.Start()
	for i := range feeds {
		hub.Await(topic(i), 1)
	}

	var sent []time.Time
	var pushes sync.WaitGroup
	for tick := time.Tick(time.Second / 200); b.Loop(); <-tick {
		i := len(sent)
		sent = append(sent, time.Now())
		pushes.Go(func() {
			if !hub.Publish(topic(i), fmt.Appendf(nil, atom, fmt.Sprintf("<entry><id>urn:%d</id><title>%[1]d</title></entry>", i))) {
				b.Error("a push was not taken")
			}
		})
	}
	pushes.Wait()
	var delays []time.Duration
	for _, delivery := range receiver.Await(len(sent)) {
		i, _ := strconv.Atoi(delivery.Event.Data.Item.Title)
		delays = append(delays, delivery.At.Sub(sent[i]))
	}
	slices.Sort(delays)
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(delays[len(delays)*99/100].Seconds()*1000, "p99-ms")
}
