package admin

import (
	"context"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
)

// networkTimeout bounds a question that the publisher puts to a network.
const networkTimeout = time.Minute

// TestAccount checks an account's credentials without posting, and says whose they are.
func (a *Admin) TestAccount(ctx context.Context, id string) (string, error) {
	return askAccount(ctx, a, calls.TestAccount, id, a.accountRequest(id))
}

// ResumeAccount lifts the pause that rejected credentials put on an account.
func (a *Admin) ResumeAccount(ctx context.Context, id string) error {
	_, err := askAccount(ctx, a, calls.ResumeAccount, id, a.accountRequest(id))
	return err
}

func (a *Admin) accountRequest(id string) calls.AccountRequest {
	return calls.AccountRequest{ID: id, Revision: a.Catalog.Revision()}
}

func askAccount[Request, Answer any](ctx context.Context, a *Admin, call bus.Call[Request, Answer], id string, request Request) (Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	return call.Ask(ctx, a.Bus, a.Bus.ShardOf(id), request)
}
