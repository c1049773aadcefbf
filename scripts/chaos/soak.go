package main

import (
	"fmt"
	"os"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// soak runs steadily, and fails if memory, goroutines or file handles grow.
func soak(t rig.T) {
	const parts, samples = 4, 30
	w := newWorld(t)
	feedwire := w.single()
	stop := w.publish()
	gauges := []struct {
		name string
		read func() float64
	}{
		{"anonymous memory, MiB", func() float64 { return float64(feedwire.Gauge("RssAnon")) / (1 << 20) }},
		{"goroutines", func() float64 { return feedwire.Metric("go_goroutines") }},
		{"file handles", func() float64 {
			handles, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", feedwire.PID()))
			rig.Must(t, err)
			return float64(len(handles))
		}},
	}
	means := make([][parts]float64, len(gauges))
	for n := range parts * samples {
		w.pause(*length / (parts * samples))
		for i, gauge := range gauges {
			means[i][n/samples] += gauge.read() / samples
		}
	}
	stop()
	for i, gauge := range gauges {
		fmt.Printf("  %s, the mean of each quarter of %v: %.0f\n", gauge.name, *length, means[i])
		// The first quarter fills caches and buffers.
		if means[i][parts-1] > means[i][1]*1.25 {
			t.Errorf("%s grew", gauge.name)
		}
	}
	w.verify(feedwire, feedwire.NATSURL)
}
