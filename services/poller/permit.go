package poller

import (
	"context"
	"errors"
	"time"

	"github.com/feedwire/feedwire/services/poller/hosts"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/fetch"
)

var errHostClosed = errors.New("the host is being left alone")

// awaitHost returns once one more of a site's requests may start. It stands in
// the host's line like a feed, so every limit on checks holds for pages too.
func (w *walk) awaitHost(ctx context.Context) error {
	if w.holdsHost.CompareAndSwap(true, false) {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	place := &slot{id: w.slot.id, host: w.slot.host, permit: make(chan error, 1)}
	w.locked(func() {
		now := time.Now()
		if w.hosts.Add(place, place.host, hosts.Routine, now); w.hosts.Health(place.host).ClosedUntil(hosts.Routine).After(now) {
			w.putOff(place, now)
		}
	})
	select {
	case err := <-place.permit:
		return err
	case <-ctx.Done():
	}
	w.locked(func() { w.hosts.Remove(place, time.Now()) })
	if len(place.permit) > 0 && <-place.permit == nil {
		w.leaveHost(hosts.Answer{Kind: hosts.Unknown})
	}
	return context.Cause(ctx)
}

// leaveHost answers in the site's name, so that broken pages alone do not rest the host.
func (w *walk) leaveHost(answer hosts.Answer) {
	w.freeHost(w.slot, answer, time.Now())
	w.locked(func() { w.running-- })
}

// putOff tells whoever waits for a place in line that its host is closed. The caller holds mu.
func (p *poller) putOff(s *slot, now time.Time) {
	if s.permit == nil {
		s.release(calls.SyncResult{Deferred: 1})
		return
	}
	p.hosts.Remove(s, now)
	s.permit <- errHostClosed
}

// fetch makes one request in its turn, and hands over how it ended. If that turn never comes, it says why.
func (w *walk) fetch(ctx context.Context, req fetch.Request, take func(*fetch.Response, error)) error {
	if err := w.awaitHost(ctx); err != nil {
		return err
	}
	req.Keep = true
	resp, err := w.Catalog.Fetcher().Do(ctx, req)
	w.leaveHost(answerOf(ctx, resp, err, time.Now()))
	if err == nil {
		defer resp.Release()
	} else if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	reading(func() { take(resp, err) })
	return nil
}
