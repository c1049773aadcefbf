package api

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/feedwire/feedwire/services/publisher/network"
)

// longestLimit keeps a mistaken header from silencing an account for good.
const longestLimit = 7 * 24 * time.Hour

// limits remembers the rate limits that are used up. Calling anyway gets an
// address blocked on some networks.
type limits struct {
	mu    sync.Mutex
	until map[string]time.Time
}

func (l *limits) check(name, host string, now time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if until, ok := l.until[name]; ok {
		if wait := until.Sub(now); wait > 0 {
			return &network.RetryError{Err: fmt.Errorf("the rate limit of %s is used up", host), After: wait, Limited: true}
		}
	}
	return nil
}

func (l *limits) learn(name string, response *Response, err error, now time.Time) {
	wait := response.untilReset()
	if retry, ok := errors.AsType[*network.RetryError](err); ok && retry.Limited {
		wait = retry.After
	}
	if wait <= 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.until == nil {
		l.until = map[string]time.Time{}
	}
	l.until[name] = now.Add(min(wait, longestLimit))
}

// untilReset returns how long the response's rate limit stays used up, or zero.
func (r *Response) untilReset() time.Duration {
	if cmp.Or(r.Header.Get("X-Ratelimit-Remaining"), r.Header.Get("Ratelimit-Remaining")) != "0" {
		return 0
	}
	now := r.date()
	reset := cmp.Or(r.Header.Get("X-Ratelimit-Reset-After"), r.Header.Get("X-Ratelimit-Reset"), r.Header.Get("Ratelimit-Reset"))
	if at, err := time.Parse(time.RFC3339, reset); err == nil {
		return max(at.Sub(now), 0)
	}
	seconds, _ := strconv.ParseFloat(reset, 64)
	if seconds > longestLimit.Seconds() { // A Unix time.
		seconds -= float64(now.Unix())
	}
	return Seconds(seconds)
}

// Seconds converts a wait that a server stated.
func Seconds(seconds float64) time.Duration {
	return time.Duration(min(max(seconds, 0), longestLimit.Seconds()) * float64(time.Second))
}
