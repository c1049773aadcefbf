package poller

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/feedwire/feedwire/services/poller/hosts"
	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/journal"
)

// answerOf returns what a request says of the host.
func answerOf(ctx context.Context, resp *fetch.Response, err error, now time.Time) hosts.Answer {
	switch {
	case err != nil && (ctx.Err() != nil || errors.Is(err, fetch.ErrCrowded) || errors.As(err, new(*fetch.RefusedError))):
		return hosts.Answer{Kind: hosts.Unknown}
	case err != nil:
		return hosts.Answer{Kind: hosts.Broken}
	case resp.Status == http.StatusTooManyRequests:
		return hosts.Answer{Kind: hosts.Limiting, RetryAfter: fetch.RetryAfter(resp.Header, now)}
	case resp.Status >= http.StatusInternalServerError:
		return hosts.Answer{Kind: hosts.Broken}
	}
	return hosts.Answer{Kind: hosts.Working}
}

// conclude stores what a check showed, plans the next, and tells those who wait. The caller holds mu.
func (c *check) conclude() {
	s, turn := c.slot, c.slot.turn
	s.turn = nil
	if !c.feed.IsSite() { // A walk counts its requests instead.
		c.running--
	}
	result := calls.SyncResult{New: c.outcome.New, Updated: c.outcome.Updated, Deleted: c.outcome.Deleted}
	if c.err != nil {
		result.Failed = 1
	} else if c.state.Pages.Unfinished {
		result.Deferred = 1
	}
	defer release(turn.waiters, result)

	// The feed may have been edited meanwhile.
	f := c.Catalog.Feed(s.id)
	if f == nil || !c.roster.holds(s) {
		return
	}
	pinged, summary := c.state.History.Pinged, calls.CheckFailed
	if c.err == nil {
		summary = c.succeeded()
	} else {
		c.failed()
	}
	for _, change := range turn.amendments {
		change(c.state)
	}
	if c.err == nil && !f.IsSite() {
		c.judgeHub(pinged || c.state.History.Pinged)
	}
	c.state.Recent.add(summary)
	if c.err != nil || !f.IsSite() { // A walk has counted its pages.
		c.activity.add(calls.DoneCheck{Feed: s.id, Time: c.answered.UTC(), Result: summary})
	}
	c.tx.Save(statePrefix+s.id, c.state)
	if err := c.local.Commit(c.tx); err != nil {
		slog.Error("cannot store a feed's state", "feed", s.id, "error", err)
	}
	if c.plan(s, f, c.state); s.asked {
		c.lineUp(s, time.Now())
	}
}

func findingOf(outcome bus.Outcome) schedule.Finding {
	return schedule.Finding{
		New: outcome.New, Changed: outcome.New+outcome.Updated+outcome.Deleted > 0, Published: outcome.Published, Gap: outcome.Gap,
	}
}

func (c *check) succeeded() calls.CheckResult {
	s, found := c.state, findingOf(c.outcome)
	if s.History.Failures > 0 {
		c.tx.Delete(failingPrefix + c.feed.ID)
		c.note("check recovered", fmt.Sprintf("it works again after %d failed checks", s.History.Failures))
	}
	s.History.Succeeded(c.answered, found)
	s.Error, s.Rejected = "", false
	if c.feed.IsPage() {
		s.History.Pace = s.History.Pace.After(c.answered, found.Changed, schedule.TermsOf(c.feed, c.Catalog.Settings()))
	}
	if !c.feed.IsSite() {
		c.learnFromResponse(found)
	}
	if found.Changed {
		return calls.CheckChanged // The differ's log marks this check.
	}
	_ = c.Bus.Conn.Publish(bus.CheckedSubject(c.feed.ID), codec.Marshal(c.answered))
	return calls.CheckUnchanged
}

func (c *check) learnFromResponse(found schedule.Finding) {
	s := c.state
	if c.read != nil {
		s.History.Wishes.Read(c.read.Hints)
	}
	// A 304 need not repeat the headers.
	if fresh, stated := fetch.FreshFor(c.resp.Header, c.answered); stated || c.resp.Status != http.StatusNotModified {
		s.History.Wishes.Cache = fresh
	}
	if found.Gap {
		c.note("possible gap", "the feed shares no item with the check before, so some may have come and gone unseen")
	}
	before := s.Move.Adopted
	if s.Move = s.Move.after(c.address, c.resp); s.Move.Adopted != before && s.Move.Adopted != "" {
		c.note("feed moved", "it is now fetched from where it permanently redirects, "+fetch.Redact(s.Move.Adopted))
	}
}

func (c *check) failed() {
	s, text := c.state, c.err.Error()
	failure := schedule.Failure{Passing: errors.Is(c.err, errNoAnswer) || errors.Is(c.err, fetch.ErrCrowded)}
	s.Rejected = false
	if refusal, refused := errors.AsType[*fetch.StatusError](c.err); refused {
		failure.RetryAfter = refusal.RetryAfter
		switch refusal.Status {
		case http.StatusTooManyRequests:
			failure.Passing = true
		case http.StatusGone:
			failure.Gone, text = true, text+", so checks have stopped; sync or edit the feed to try again"
			s.Hub.advertise(advert{})
		case http.StatusUnauthorized, http.StatusForbidden:
			if s.Rejected = c.feed.HasCredentials(); s.Rejected {
				text = "rejected credentials: " + text
			}
		}
	}
	if text != s.Error {
		slog.Warn("check failed", "feed", c.feed.ID, "url", fetch.Redact(c.feed.URL), "error", text)
	}
	s.History.Failed(c.answered, failure)
	s.Error = text
	c.tx.Put(failingPrefix+c.feed.ID, nil)
	c.note("check failed", text)
}

func (c *check) note(outcome, reason string) {
	journal.Add(c.tx, journal.Entry{Feed: c.feed.ID, Outcome: outcome, Reason: reason})
}
