package outbox

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

const (
	firstGap   = time.Second
	longestGap = 2 * time.Hour
	// A post is given up only after both, so that our own downtime does not count against it.
	retryFor    = 3 * catalog.Day
	minAttempts = 20

	// limitedGap is the wait after a rate limit that names none.
	limitedGap = 5 * time.Second
)

// retryGap doubles with each attempt. The key adds up to a tenth, so that posts
// which failed together do not come back together.
func retryGap(attempts int, key string) time.Duration {
	gap := min(firstGap<<min(attempts-1, 20), longestGap)
	return gap + gap*time.Duration(xxh3.HashString(key)%100)/1000
}

// LeavesDoubt reports whether an attempt that ended in err may still have taken effect.
func LeavesDoubt(err error) bool {
	return err != nil && !errors.Is(err, ErrAbandoned) &&
		!errors.As(err, new(*network.AccountError)) && !errors.As(err, new(*network.PermanentError)) && !errors.As(err, new(*network.RetryError))
}

// fail decides what becomes of a post after an error.
func (s Step) fail(p *post, job Job, err error) {
	// An error settles only its own attempt, never an earlier one.
	if doubt := LeavesDoubt(err); !doubt && job.Resume == nil {
		p.Unsettled = nil
	} else if doubt && job.Action == Edit {
		p.Shown = 0
	}
	retry, _ := errors.AsType[*network.RetryError](err)
	unknown, _ := errors.AsType[*network.UnknownError](err)
	a := s.accountOf(p.Account)
	switch {
	case errors.Is(err, ErrAbandoned):
		s.save(p)
	case errors.As(err, new(*network.AccountError)):
		a.Paused, a.PausedAt = err.Error(), job.Account.Updated
		s.saveStanding(a)
		s.wait(p, "the account is paused: "+err.Error())
	case errors.As(err, new(*network.PermanentError)) || errors.Is(err, network.ErrUnsure):
		s.giveUp(p, err.Error())
	case retry != nil && retry.Limited:
		if until := s.now.Add(cmp.Or(retry.After, limitedGap)); until.After(a.NotBefore) {
			a.NotBefore = until
		}
		s.saveStanding(a)
		s.wait(p, err.Error())
	case retry != nil:
		s.retryLater(p, job, err, retry.After)
	case unknown != nil:
		s.retryLater(p, job, err, unknown.After)
	default:
		s.retryLater(p, job, err, 0)
	}
}

func (s Step) retryLater(p *post, job Job, err error, after time.Duration) {
	p.Attempts++
	p.FirstTry = cmp.Or(p.FirstTry, s.now)
	// An account that was mended by a clock ahead of ours has now had its try.
	p.LastTry = latest(s.now, job.Account.Updated, s.accountOf(p.Account).Resumed)
	if p.Attempts >= minAttempts && s.now.Sub(p.FirstTry) >= retryFor {
		s.giveUp(p, fmt.Sprintf("gave up after %d attempts: %v", p.Attempts, err))
		return
	}
	p.NextTry = s.now.Add(max(after, retryGap(p.Attempts, p.Key)))
	s.wait(p, err.Error())
}

func (s Step) wait(p *post, reason string) {
	// A receiver that is down for days would otherwise fill the journal.
	if reason != p.Reason {
		s.note(p, string(calls.Waiting), reason)
	}
	p.Reason = reason
	s.save(p)
}

func (s Step) giveUp(p *post, reason string) {
	a := s.accountOf(p.Account)
	a.LastFailed = s.now
	s.saveStanding(a)
	if p.Unsettled != nil {
		s.settle(p, calls.Unsure, reason)
	} else {
		s.settle(p, calls.Failed, reason)
	}
}
