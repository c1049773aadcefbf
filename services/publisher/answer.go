package publisher

import (
	"cmp"
	"context"
	"fmt"

	"github.com/feedwire/feedwire/services/publisher/outbox"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/journal"
	"github.com/feedwire/feedwire/shared/store"
)

func (p *publisher) answer(desk *bus.Desk) {
	calls.CatchUp.Handle(desk, p.catchUp)
	calls.WaitingByFeed.Handle(desk, p.waitingByFeed)
	calls.AccountStatuses.Handle(desk, p.accountStatuses)
	calls.TestAccount.Handle(desk, p.testAccount)
	calls.ResumeAccount.Handle(desk, p.resumeAccount)
	calls.Preview.Handle(desk, p.preview)
	calls.RetryPost.Handle(desk, p.onPost(outbox.Step.Retry))
	calls.DiscardPost.Handle(desk, p.onPost(outbox.Step.Discard))
	calls.Posts.Handle(desk, func(_ context.Context, q calls.PostQuery) ([]calls.Post, error) {
		return outbox.List(p.shard.Begin(), q)
	})
	calls.PublisherJournal.Handle(desk, func(_ context.Context, q journal.Query) ([]journal.Entry, error) {
		return journal.List(p.shard.Begin(), q)
	})
}

func (p *publisher) catchUp(ctx context.Context, req calls.CatchUpRequest) (struct{}, error) {
	w := &waiter{CatchUpRequest: req, done: make(chan struct{})}
	if err := p.do(func(outbox.Step, *store.Tx) { p.waiters = append(p.waiters, w) }); err != nil {
		return struct{}{}, err
	}
	select {
	case <-w.done:
		return struct{}{}, nil
	case <-ctx.Done():
		return struct{}{}, context.Cause(ctx)
	}
}

func (p *publisher) waitingByFeed(_ context.Context, ids []string) (map[string]int, error) {
	counts := map[string]int{}
	return counts, p.do(func(s outbox.Step, _ *store.Tx) {
		for _, id := range ids {
			if n := s.Waiting(id); n > 0 {
				counts[id] = n
			}
		}
	})
}

func (p *publisher) accountStatuses(context.Context, struct{}) (map[string]calls.AccountStatus, error) {
	statuses := map[string]calls.AccountStatus{}
	return statuses, p.do(func(s outbox.Step, _ *store.Tx) {
		for entry := range p.Catalog.After(catalog.KindAccounts, "") {
			if id := entry.Ref().ID; p.mine(id) {
				statuses[id] = s.Status(id)
			}
		}
	})
}

func (p *publisher) onPost(act func(outbox.Step, string) (calls.Post, error)) func(context.Context, string) (calls.Post, error) {
	return func(_ context.Context, id string) (post calls.Post, refusal error) {
		err := p.do(func(s outbox.Step, _ *store.Tx) { post, refusal = act(s, id) })
		return post, cmp.Or(err, refusal)
	}
}

func (p *publisher) clientFor(ctx context.Context, req calls.AccountRequest) (*client, error) {
	if err := p.Catalog.WaitFor(ctx, req.Revision); err != nil {
		return nil, err
	}
	account := p.Catalog.Account(req.ID)
	if account == nil {
		return nil, &bus.RefusalError{Reason: fmt.Sprintf("account %q does not exist", req.ID), NotFound: true}
	}
	return p.clients.of(account)
}

func (p *publisher) testAccount(ctx context.Context, req calls.AccountRequest) (string, error) {
	c, err := p.clientFor(ctx, req)
	if err != nil {
		return "", err
	}
	return c.Check(ctx)
}

func (p *publisher) resumeAccount(ctx context.Context, req calls.AccountRequest) (struct{}, error) {
	if _, err := p.clientFor(ctx, req); err != nil {
		return struct{}{}, err
	}
	return struct{}{}, p.do(func(s outbox.Step, _ *store.Tx) { s.Resume(req.ID) })
}

func (p *publisher) preview(ctx context.Context, req calls.PreviewRequest) (calls.PreviewResult, error) {
	c, err := p.clientFor(ctx, req.Account)
	if err != nil {
		return calls.PreviewResult{}, err
	}
	message, err := c.compose(ctx, req.Template, req.Event)
	result := calls.PreviewResult{Account: req.Account.ID, Text: message.Text, Length: message.Length, Limit: message.Limit, Image: message.Image}
	if isStream(c.account.Type) {
		result.Body = string(message.Body)
	}
	if err != nil {
		result.Error = err.Error()
	}
	return result, nil
}
