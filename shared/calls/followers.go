package calls

import (
	"context"

	"github.com/feedwire/feedwire/shared/bus"
)

// RelayCatchUp waits until the events of the differ's log, up to a sequence, are in ITEMS.
var RelayCatchUp = bus.Call[uint64, struct{}]{Service: "relay", Name: "catch-up"}

// AwaitFollowers returns once every follower has committed the differ's log up to a sequence.
func AwaitFollowers(ctx context.Context, b *bus.Bus, end uint64, composerInUse bool) error {
	if composerInUse {
		if _, err := ComposerCatchUp.Ask(ctx, b, ComposerShard, end); err != nil {
			return err
		}
	}
	if _, err := CatchUp.AskAll(ctx, b, CatchUpRequest{LogEnd: end}); err != nil {
		return err
	}
	_, err := RelayCatchUp.Ask(ctx, b, 0, end)
	return err
}
