package subscription

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/feedwire/feedwire/shared/catalog"
)

const (
	// Some hubs grant ten years, and forget us long before.
	longestLease  = 10 * catalog.Day
	unstatedLease = catalog.Day

	deniedPause = catalog.Day
)

// Verification is a hub's GET of a callback.
type Verification struct {
	Token        string
	Mode         Mode
	Topic        string
	LeaseSeconds string
	Reason       string
}

// Verify reports whether a verification matches something that we asked for, and if so takes it in.
func (r *Record) Verify(v Verification, now time.Time) bool {
	matches := func(s Subscription) bool { return s.Token == v.Token && s.Topic == v.Topic }
	if i := slices.IndexFunc(r.Leaving, matches); i >= 0 && (v.Mode == Unsubscribe || v.Mode == Denied) {
		r.Leaving = slices.Delete(r.Leaving, i, i+1)
		return true
	}
	switch s := r.Current; {
	case s == nil || !matches(*s):
		return false
	case v.Mode == Denied:
		s.Denied, s.Problem = true, strings.TrimSuffix(fmt.Sprintf("the hub denied the subscription: %.200s", strings.Join(strings.Fields(v.Reason), " ")), ": ")
		s.Attempts, s.Until, s.Due = 0, time.Time{}, now.Add(deniedPause)
		return true
	case v.Mode == Subscribe && s.Attempts > 0:
		lease := leaseOf(v.LeaseSeconds)
		s.Denied, s.Problem, s.Rounds = false, "", 0
		s.Attempts, s.Until, s.Due = 0, now.Add(lease), now.Add(lease*2/3)
		return true
	}
	return false
}

func leaseOf(text string) time.Duration {
	seconds, err := strconv.ParseUint(text, 10, 64)
	if err != nil || seconds == 0 {
		return unstatedLease
	}
	return time.Duration(min(seconds, uint64(longestLease.Seconds()))) * time.Second
}

// Receiving returns the subscription whose pushes a callback takes, or nil. That
// includes one whose lease has lapsed, since the hub's count may differ from ours.
func (r *Record) Receiving(token string) *Subscription {
	if s := r.Current; s != nil && s.Token == token && !s.Denied {
		return s
	}
	return nil
}
