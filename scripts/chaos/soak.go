package main

import (
	"fmt"
	"os"
	"path/filepath"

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
		{"file handles besides Badger's tables", func() float64 { return openFiles(feedwire, false) }},
	}
	means := make([][parts]float64, len(gauges))
	for n := range parts * samples {
		w.pause(*length / (parts * samples))
		for i, gauge := range gauges {
			means[i][n/samples] += gauge.read() / samples
		}
	}
	stop()
	fmt.Printf("  Badger's tables, which grow with the stored data, at the end: %.0f\n", openFiles(feedwire, true))
	for i, gauge := range gauges {
		fmt.Printf("  %s, the mean of each quarter of %v: %.0f\n", gauge.name, *length, means[i])
		// The first quarter fills caches and buffers.
		if means[i][parts-1] > means[i][1]*1.25 {
			t.Errorf("%s grew", gauge.name)
		}
	}
	w.verify(feedwire, feedwire.NATSURL)
}

// openFiles counts either the handles of Badger's tables, or all the others.
func openFiles(feedwire *rig.Feedwire, tables bool) (count float64) {
	handles, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", feedwire.PID()))
	for _, handle := range handles {
		if target, err := os.Readlink(handle); err == nil && (filepath.Ext(target) == ".sst") == tables {
			count++
		}
	}
	return count
}
