package main

import (
	"fmt"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// kills ends the single binary with SIGKILL at random moments, while it starts too.
func kills(t rig.T) {
	w := newWorld(t)
	feedwire := w.single()
	stop := w.publish()
	for n := range *killings {
		w.pause(time.Duration(w.random.Int64N(int64(800 * time.Millisecond))))
		if !feedwire.Running() {
			t.Fatalf("feedwire stopped by itself")
		}
		feedwire.Kill()
		if n == *killings/2 {
			stop()
			w.pause(*outage)
			stop = w.publish()
		}
		feedwire.Launch()
	}
	feedwire.AwaitReadyFor(time.Minute)
	stop()
	fmt.Printf("  %d kills, one followed by an outage of %v\n", *killings, *outage)
	w.verify(feedwire, feedwire.NATSURL)
}
