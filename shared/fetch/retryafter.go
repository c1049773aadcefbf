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
	return min(timeUntil(value, header, now), maxRetryAfter)
}
