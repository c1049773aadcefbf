package websub

import (
	"context"
	"time"

	"github.com/feedwire/feedwire/services/websub/subscription"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
)

// What the process that took a hub's call asks of the feed's shard.
var (
	verifyCall = bus.Call[verifyRequest, bool]{Service: name, Name: "verify"}
	termsCall  = bus.Call[callback, *terms]{Service: name, Name: "terms"}
)

type verifyRequest struct {
	Feed string
	subscription.Verification
}

// terms say how to treat a push. There are none for a subscription that has ended.
type terms struct {
	Secret   []byte // Sealed under the callback's token.
	PingOnly bool   // Others may know the secret, so the content is not to be believed.
	Base     string // Where polls find the feed, if that is not its URL.
	Revision uint64
}

func pollerShard(b *bus.Bus, f *catalog.Feed) int { return b.ShardOf(fetch.Host(f.URL)) }

func (s *subscriber) answer(desk *bus.Desk) {
	calls.Advertise.Handle(desk, s.advertise)
	calls.Resubscribe.Handle(desk, s.resubscribe)
	verifyCall.Handle(desk, s.verify)
	termsCall.Handle(desk, s.terms)
}

func (s *subscriber) advertise(ctx context.Context, advert calls.Advert) (calls.PushStatus, error) {
	if err := s.Catalog.WaitFor(ctx, advert.Revision); err != nil {
		return calls.PushStatus{}, err
	}
	record, err := s.update(advert.Feed, func(r *subscription.Record, now time.Time) {
		if f := s.Catalog.Feed(advert.Feed); f != nil {
			r.Learn(f, advert, now)
		}
	})
	if err != nil {
		return calls.PushStatus{}, err
	}
	return statusOf(advert.Feed, record), nil
}

func (s *subscriber) resubscribe(_ context.Context, feedID string) (calls.PushStatus, error) {
	record, err := s.update(feedID, (*subscription.Record).Hasten)
	if err != nil {
		return calls.PushStatus{}, err
	}
	if record.Current == nil {
		return calls.PushStatus{}, &bus.RefusalError{Reason: "cannot subscribe: " + record.Off}
	}
	return statusOf(feedID, record), nil
}

func (s *subscriber) verify(_ context.Context, req verifyRequest) (agreed bool, err error) {
	_, err = s.update(req.Feed, func(r *subscription.Record, now time.Time) { agreed = r.Verify(req.Verification, now) })
	return agreed, err
}

func (s *subscriber) terms(_ context.Context, to callback) (*terms, error) {
	record, err := s.read(to.Feed)
	current := record.Receiving(to.Token)
	if err != nil || current == nil {
		return nil, err
	}
	t := &terms{Secret: s.Key.Seal(to.Token, []byte(current.Secret)), PingOnly: current.Exposed, Revision: s.Catalog.Revision()}
	if record.Advert.URL != record.Home {
		t.Base = record.Advert.URL
	}
	return t, nil
}
