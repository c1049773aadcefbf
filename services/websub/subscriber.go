package websub

import (
	"cmp"
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/services/websub/subscription"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/batch"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	hubTimeout   = 30 * time.Second
	maxHubAnswer = 256 << 10
	// longestRest bounds how long one Retry-After holds up other feeds' requests to a hub.
	longestRest = 10 * time.Minute

	askTimeout = 10 * time.Second
	tellAgain  = 5 * time.Second
)

var errHubSilent = errors.New("the server did not answer in time")

// subscriber keeps one shard's subscriptions.
type subscriber struct {
	service.Env
	lease   *lease.Lease
	shard   *store.Shard
	changes *batch.Batcher[*change]

	requests *chores // Feeds whose record needs attention, in a lane for each hub.
	reports  *chores // Feeds whose status the poller must be told.
}

func newSubscriber(env service.Env, l *lease.Lease, shard *store.Shard) *subscriber {
	s := &subscriber{Env: env, lease: l, shard: shard}
	s.changes = batch.New(maxChanges, func(*change) int { return 1 }, s.commit)
	s.requests = newChores(s.hubOf, s.request)
	s.reports = newChores(func(string) string { return "poller" }, s.report)
	return s
}

func (s *subscriber) run(ctx context.Context) error {
	moved := agenda.NewBell()
	defer s.Catalog.Listen(func(old, current catalog.Entry) {
		switch ref := cmp.Or(old, current).Ref(); {
		case ref.Kind == catalog.KindSettings:
			moved.Ring()
		case ref.Kind == catalog.KindFeeds && old != nil && s.Bus.ShardOf(ref.ID) == s.lease.Shard:
			s.requests.plan(ref.ID, time.Now())
		}
	})()

	group, ctx := errgroup.WithContext(ctx)
	desk := s.Bus.Desk(ctx, s.lease.Shard)
	defer desk.Close()
	s.answer(desk)
	if err := desk.Open(); err != nil {
		return err
	}
	s.lease.Ready()
	group.Go(func() error { return s.shard.Watch(ctx) })
	group.Go(func() error { return s.requests.run(ctx) })
	group.Go(func() error { return s.reports.run(ctx) })
	group.Go(func() error { return s.followPublicURL(ctx, moved) })
	return group.Wait()
}

// followPublicURL reviews every record at the start, and whenever public_url has changed.
func (s *subscriber) followPublicURL(ctx context.Context, moved <-chan struct{}) error {
	for {
		reviewed := s.Catalog.Settings().PublicURL
		if err := s.review(ctx); err != nil {
			return err
		}
		for s.Catalog.Settings().PublicURL == reviewed {
			select {
			case <-ctx.Done():
				return nil
			case <-moved:
			}
		}
	}
}

func (s *subscriber) hubOf(feedID string) string {
	record, _ := s.read(feedID) // The request meets the same error, and reports it.
	return fetch.Host(record.NextHub())
}

// request sends a feed's hub what is due, if anything.
func (s *subscriber) request(ctx context.Context, feedID string) (rest time.Duration, err error) {
	var q *subscription.Request
	record, err := s.update(feedID, func(r *subscription.Record, now time.Time) { q = r.Take(now) })
	if err != nil || q == nil || !s.lease.Valid() {
		return 0, err
	}
	attempt, cancel := context.WithTimeoutCause(ctx, hubTimeout, errHubSilent)
	defer cancel()
	resp, failure := s.Catalog.Fetcher().Do(attempt, fetch.Request{
		URL: q.Hub, Home: record.Home, AllowHTTP: record.AllowHTTP, MaxSize: maxHubAnswer,
		Form: q.Form(q.PublicURL + callbackPath(s.Key, feedID, q.Token)),
	})
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	at := q.Hub
	if failure == nil {
		at, failure = resp.URL, resp.Err()
	}
	_, err = s.update(feedID, func(r *subscription.Record, now time.Time) { r.Answered(q, at, failure, now) })
	return min(subscription.RetryAfter(failure), longestRest), err
}

// report tells the poller how a feed's subscription stands.
func (s *subscriber) report(ctx context.Context, feedID string) (rest time.Duration, err error) {
	f := s.Catalog.Feed(feedID)
	record, err := s.read(feedID)
	if f == nil || err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	if _, failure := calls.PushChanged.Ask(ctx, s.Bus, pollerShard(s.Bus, f), statusOf(feedID, record)); failure != nil {
		s.reports.plan(feedID, time.Now().Add(tellAgain))
	}
	return 0, nil
}

func statusOf(feedID string, record *subscription.Record) calls.PushStatus {
	status := record.Status(time.Now())
	status.Feed = feedID
	return status
}
