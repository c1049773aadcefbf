package bus

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestOurOwnDeadlineIsNotTakenForAnElection(t *testing.T) {
	ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	if _, err := (&Parcels{pull: &pull{ctx: ctx}}).Next(); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
