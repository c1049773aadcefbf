package poller

import (
	"log/slog"
	"runtime"
	"runtime/metrics"
	"time"
)

const (
	// The parts of the memory limit at which fetching pauses and resumes.
	pauseAt, resumeAt = 0.85, 0.75

	memoryRecheck    = 50 * time.Millisecond
	lowMemoryRecheck = time.Second
)

// memoryGuard pauses fetching near the memory limit.
type memoryGuard struct {
	low      bool
	nextLook time.Time
}

func (g *memoryGuard) isLow(now time.Time) bool {
	if now.Before(g.nextLook) {
		return g.low
	}
	was := g.low
	if g.observe(memoryInUse()); g.low {
		// A paused process makes too little garbage to set off the collection that would show the room.
		go runtime.GC()
		g.nextLook = now.Add(lowMemoryRecheck)
	} else {
		g.nextLook = now.Add(memoryRecheck)
	}
	if g.low && !was {
		slog.Warn("memory is nearly full, so fetching pauses")
	} else if was && !g.low {
		slog.Info("there is memory again, so fetching resumes")
	}
	return g.low
}

func (g *memoryGuard) observe(inUse float64) { g.low = inUse > pauseAt || g.low && inUse > resumeAt }

// memoryInUse returns the part of the limit that a collection cannot free.
func memoryInUse() float64 {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}, {Name: "/gc/gomemlimit:bytes"}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64()+samples[1].Value.Uint64()) / float64(samples[2].Value.Uint64())
}
