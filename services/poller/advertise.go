package poller

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/shared/calls"
)

const (
	advertsAtOnce   = 32
	advertPatience  = 20 * time.Second
	advertRetryWait = 2 * time.Second
)

func (p *poller) advertiseLater(feedID string) {
	p.untold.Store(feedID, nil)
	p.untoldAdded.Ring()
}

// advertise tells the websub service of the feeds in untold, until ctx ends.
func (p *poller) advertise(ctx context.Context) error {
	for ctx.Err() == nil {
		wake, retry := p.untoldAdded, (<-chan time.Time)(nil)
		if !p.advertiseAll(ctx) {
			wake, retry = nil, time.After(advertRetryWait)
		}
		select {
		case <-ctx.Done():
		case <-wake:
		case <-retry:
		}
	}
	return nil
}

// advertiseAll gives up at the first call that is not answered, and reports whether there was none.
func (p *poller) advertiseAll(ctx context.Context) bool {
	var asking errgroup.Group
	asking.SetLimit(advertsAtOnce)
	var failed atomic.Bool
	p.untold.Range(func(id, _ any) bool {
		p.untold.Delete(id)
		asking.Go(func() error {
			if err := p.tell(ctx, id.(string)); err != nil {
				slog.Debug("the websub service has not heard of a hub", "feed", id, "error", err)
				p.untold.Store(id, nil)
				failed.Store(true)
			}
			return nil
		})
		return !failed.Load()
	})
	_ = asking.Wait()
	return !failed.Load()
}

func (p *poller) tell(ctx context.Context, feedID string) error {
	revision, f := p.Catalog.Revision(), p.Catalog.Feed(feedID)
	if f == nil {
		return nil
	}
	told := loadState(p.local.Begin(), f).Hub
	if !told.Untold {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, advertPatience)
	defer cancel()
	status, err := calls.Advertise.Ask(ctx, p.Bus, p.Bus.ShardOf(feedID), calls.Advert{
		Feed: feedID, Revision: revision, Missed: told.Missed,
		URL: told.Advert.URL, Links: told.Advert.Links, Hubs: told.Advert.Hubs, Self: told.Advert.Self,
	})
	if err != nil {
		return err
	}
	return p.amend(feedID, func(s *state) {
		if s.Hub.Missed == told.Missed {
			s.Hub.Missed, s.Hub.Untold = false, !s.Hub.Advert.equal(told.Advert)
		}
		// A notice that overtook this answer is the newer of the two.
		if s.Hub.Notices == told.Notices {
			s.Hub.set(status)
		}
	})
}
