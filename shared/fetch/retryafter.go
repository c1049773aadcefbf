package fetch

import (
	"net/http"
	"strconv"
	"time"
)

// maxRetryAfter keeps a mistaken header from silencing a feed or account for good.
const maxRetryAfter = 7 * 24 * time.Hour

// RetryAfter returns how long a response asks us to wait, or zero.
func RetryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	// Measured on the server's own clock, which may differ from ours.
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	return min(max(until.Sub(now), 0), maxRetryAfter)
}
