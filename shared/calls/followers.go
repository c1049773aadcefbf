package calls

import (
	"cmp"
	"context"

	"github.com/feedwire/feedwire/shared/bus"
)

// RelayCatchUp waits until the events of the differ's log, up to a sequence, are in ITEMS.
var RelayCatchUp = bus.Call[uint64, struct{}]{Service: "relay", Name: "catch-up"}

// AwaitFollowers returns once every follower has committed the differ's log up to
// the request's end. One that is down does not keep it from waiting for the others.
func AwaitFollowers(ctx context.Context, b *bus.Bus, req CatchUpRequest, composerInUse bool) error {
	_, relayErr := RelayCatchUp.Ask(ctx, b, 0, req.LogEnd)
	var composerErr error
	if composerInUse {
		_, composerErr = ComposerCatchUp.Ask(ctx, b, ComposerShard, req.LogEnd)
	}
	_, publisherErr := CatchUp.AskAll(ctx, b, req)
	return cmp.Or(relayErr, composerErr, publisherErr)
}
