package fetch

import (
	"net/http"
	"testing"
	"time"
)

func TestFreshFor(t *testing.T) {
	const noon, one = "Mon, 02 Mar 2026 12:00:00 GMT", "Mon, 02 Mar 2026 13:00:00 GMT"
	for _, c := range []struct {
		header http.Header
		want   time.Duration
	}{
		{http.Header{}, 0},
		{http.Header{"Cache-Control": {"public, S-Maxage=9, Max-Age=600"}, "Age": {"60"}}, 9 * time.Minute},
		{http.Header{"Cache-Control": {"max-age=60"}, "Age": {"600"}}, 0},
		{http.Header{"Cache-Control": {"max-age=600", "no-cache"}}, 0},
		{http.Header{"Cache-Control": {"max-age=-5"}}, 0},
		{http.Header{"Cache-Control": {"max-age=99999999999999999999"}}, (1<<31 - 1) * time.Second},
		{http.Header{"Cache-Control": {"max-age=60"}, "Expires": {one}, "Date": {noon}}, time.Minute},
		{http.Header{"Expires": {one}, "Date": {noon}}, time.Hour},
		{http.Header{"Expires": {"0"}}, 0},
	} {
		if got, stated := FreshFor(c.header, time.Now()); got != c.want || stated != (len(c.header) > 0) {
			t.Errorf("%v: %v, %v; want %v", c.header, got, stated, c.want)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-5": 0, "NaN": 0, "120": 2 * time.Minute, "0.5": time.Second / 2, "1e30": maxRetryAfter,
		"Fri, 01 Jan 2027 01:00:00 GMT": time.Hour, "Thu, 31 Dec 2026 01:00:00 GMT": 0,
	} {
		if got := RetryAfter(http.Header{"Retry-After": {value}}, now); got != want {
			t.Errorf("RetryAfter(%q) = %v, want %v", value, got, want)
		}
	}
}
