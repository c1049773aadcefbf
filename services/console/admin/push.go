package admin

import (
	"context"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

// Resubscribe asks a feed's hub for a subscription again, without waiting for the next attempt.
func (a *Admin) Resubscribe(ctx context.Context, feedID string) error {
	if _, err := a.find(catalog.Ref{Kind: catalog.KindFeeds, ID: feedID}); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	_, err := calls.Resubscribe.Ask(ctx, a.Bus, a.Bus.ShardOf(feedID), feedID)
	return err
}
