// Package gauges shows the state of the whole system to Prometheus. It asks the
// services at each scrape, so it costs nothing in between.
package gauges

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/store"
)

// patience is half of the time that Prometheus gives a scrape by default.
const patience = 5 * time.Second

var (
	feeds   = prometheus.NewDesc("feedwire_feeds", "Feeds in each state.", []string{"health"}, nil)
	overdue = prometheus.NewDesc("feedwire_feeds_overdue", "Feeds whose check is over a minute late.", nil, nil)
	posts   = prometheus.NewDesc("feedwire_posts", "Posts that need time or attention.", []string{"state"}, nil)
	paused  = prometheus.NewDesc("feedwire_accounts_paused", "Accounts that their network has rejected.", nil, nil)
	queued  = prometheus.NewDesc("feedwire_queue_depth", "Messages that wait between two services.", []string{"queue"}, nil)
)

var healths = []calls.Health{calls.HealthPending, calls.HealthOK, calls.HealthFailing, calls.HealthRejected, calls.HealthGone, calls.HealthPaused}

// Collector leaves out the gauges of a service that is down, since a zero would be untrue.
type Collector struct{ Admin *admin.Admin }

// Describe implements prometheus.Collector.
func (Collector) Describe(out chan<- *prometheus.Desc) {
	for _, gauge := range []*prometheus.Desc{feeds, overdue, posts, paused, queued} {
		out <- gauge
	}
}

type report func(gauge *prometheus.Desc, value int, labels ...string)

// Collect implements prometheus.Collector.
func (c Collector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	set := func(gauge *prometheus.Desc, value int, labels ...string) {
		out <- prometheus.MustNewConstMetric(gauge, prometheus.GaugeValue, float64(value), labels...)
	}
	var asking sync.WaitGroup
	for _, collect := range []func(context.Context, report){c.feeds, c.posts, c.queues} {
		asking.Go(func() { collect(ctx, set) })
	}
	asking.Wait()
}

func (c Collector) feeds(ctx context.Context, set report) {
	checks, err := c.Admin.Checks(ctx)
	if err != nil {
		return
	}
	for _, health := range healths {
		set(feeds, checks.Health[health], string(health))
	}
	set(overdue, checks.Overdue)
}

func (c Collector) posts(ctx context.Context, set report) {
	accounts, err := c.Admin.AccountStatuses(ctx)
	if err != nil {
		return
	}
	counts, pausedIDs := admin.Tally(accounts)
	set(posts, counts.Waiting, string(calls.Waiting))
	set(posts, counts.Failed, string(calls.Failed))
	set(posts, counts.Unsure, string(calls.Unsure))
	set(paused, len(pausedIDs))
}

func (c Collector) queues(ctx context.Context, set report) {
	if depth, err := c.Admin.Bus.DocumentsWaiting(ctx); err == nil {
		set(queued, depth, "documents")
	}
	if depth, err := store.DifferLog(c.Admin.Bus.Shards).Backlog(ctx, c.Admin.Bus); err == nil {
		set(queued, depth, "changes")
	}
}
