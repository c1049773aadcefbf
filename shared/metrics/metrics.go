// Package metrics counts what the services of one process do, for Prometheus.
// No metric has a label for a feed or an account, so their number is fixed.
package metrics

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/event"
)

var (
	checks = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "feedwire_checks_total", Help: "Checks that this process has finished.",
	}, []string{"outcome"})
	events = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "feedwire_events_total", Help: "Events that this process has found.",
	}, []string{"kind"})
	detection = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "feedwire_detection_delay_seconds", Help: "Time from a new item's publication date to the check or push that found it.",
		Buckets: []float64{1, 10, 60, 300, 900, 1800, 3600, 3 * 3600, 12 * 3600, 24 * 3600},
	}, []string{"via"})
	delivery = prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "feedwire_delivery_delay_seconds", Help: "Time from queueing a post to its acceptance, with spacing and retries.",
		Buckets: []float64{0.01, 0.05, 0.25, 1, 5, 30, 300, 1800, 3 * 3600, 24 * 3600},
	})

	// Looked up once, which also shows each series at zero from the start.
	checksOf    = seriesOf(checks.WithLabelValues, calls.CheckUnchanged, calls.CheckChanged, calls.CheckFailed)
	eventsOf    = seriesOf(events.WithLabelValues, event.New, event.Updated, event.Deleted)
	detectionOf = seriesOf(detection.WithLabelValues, event.Poll, event.Push)
)

func seriesOf[Label ~string, Series any](with func(...string) Series, labels ...Label) map[Label]Series {
	all := map[Label]Series{}
	for _, label := range labels {
		all[label] = with(string(label))
	}
	return all
}

// Checked counts a check.
func Checked(outcome calls.CheckResult) { checksOf[outcome].Inc() }

// Found counts an event that was found at a time. An item with no date, or one in the future, has no delay.
func Found(kind event.Kind, via event.Via, published, at time.Time) {
	eventsOf[kind].Inc()
	if delay, known := detectionOf[via]; known && kind == event.New && !published.IsZero() && !published.After(at) {
		delay.Observe(at.Sub(published).Seconds())
	}
}

// Delivered records that a post which was queued at a time has been accepted.
func Delivered(queued time.Time) { delivery.Observe(time.Since(queued).Seconds()) }

// Handler serves this process's metrics, and those of more collectors.
func Handler(ready func() bool, more ...prometheus.Collector) http.Handler {
	readiness := prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "feedwire_ready", Help: "1 if /readyz answers 200, else 0."}, func() float64 {
		if ready() {
			return 1
		}
		return 0
	})
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(readiness, checks, events, detection, delivery)
	registry.MustRegister(more...)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}
