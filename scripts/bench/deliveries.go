package main

import (
	"fmt"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// deliveries measures webhooks per second to a receiver that takes 100 ms over each.
func deliveries(t rig.T) {
	const perFeed = 3
	o := newOrigin(t, *feedCount, smallShape)
	o.hookLag = 100 * time.Millisecond
	feedwire := feedwireSystem(t, o, newFeedwire(t, o))
	firstFetch.run(t, o, feedwire)
	o.rebuild(perFeed)
	began, want := time.Now(), int64(perFeed**feedCount)
	feedwire.refresh()
	rig.Eventually(t, "every webhook has arrived", func() bool { return o.delivered.Load() == want })
	fmt.Printf("%d webhooks over %d feeds: %.0f a second\n", want, *feedCount, float64(want)/time.Since(began).Seconds())
}
