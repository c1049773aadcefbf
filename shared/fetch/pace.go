package fetch

import (
	"errors"
	"io"
	"time"
)

// A body may stall for pacePatience, and earns that time back at slowestPace.
const (
	pacePatience = 20 * time.Second
	slowestPace  = 1 << 10 // Bytes a second.
)

var errTrickle = errors.New("the download stalled, or was slower than the limit of 1 KiB a second")

// pacedBody gives up on a trickle long before the whole download's limit. Only
// the time spent waiting for the server counts.
type pacedBody struct {
	io.ReadCloser
	abort func()
	spent time.Duration
}

func (b *pacedBody) Read(p []byte) (int, error) {
	began, timer := time.Now(), time.AfterFunc(pacePatience-b.spent, b.abort)
	n, err := b.ReadCloser.Read(p)
	if !timer.Stop() {
		return n, errTrickle
	}
	b.spent = max(b.spent+time.Since(began)-time.Duration(n)*time.Second/slowestPace, 0)
	return n, err
}
