package fetch

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// FreshFor returns how much longer a response may be cached, and whether it says so at all.
func FreshFor(header http.Header, now time.Time) (fresh time.Duration, stated bool) {
	for _, line := range header["Cache-Control"] {
		for directive := range strings.SplitSeq(strings.ToLower(line), ",") {
			switch name, value, _ := strings.Cut(strings.TrimSpace(directive), "="); {
			case name == "no-store", name == "no-cache" && value == "":
				return 0, true
			case name == "max-age":
				fresh, stated = wholeSeconds(strings.Trim(value, `"`)), true
			}
		}
	}
	if expires := header["Expires"]; !stated && len(expires) > 0 {
		fresh, stated = timeUntil(expires[0], header, now), true
	}
	if fresh > 0 {
		fresh = max(fresh-wholeSeconds(header.Get("Age")), 0)
	}
	return fresh, stated
}

// wholeSeconds reads junk as zero, and too large a number as the largest.
func wholeSeconds(text string) time.Duration {
	seconds, _ := strconv.ParseUint(text, 10, 31)
	return time.Duration(seconds) * time.Second
}

// timeUntil measures a date on the server's own clock, which may differ from ours.
func timeUntil(date string, header http.Header, now time.Time) time.Duration {
	until, err := http.ParseTime(date)
	if err != nil {
		return 0
	}
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	return max(until.Sub(now), 0)
}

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

// AddValidators makes a request conditional on whichever of the two is not empty.
func AddValidators(header http.Header, etag, lastModified string) {
	if etag != "" {
		header["If-None-Match"] = []string{etag}
	}
	if lastModified != "" {
		header["If-Modified-Since"] = []string{lastModified}
	}
}
