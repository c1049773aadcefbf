package auth

import (
	"hash/maphash"
	"net/http"
	"net/netip"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"
)

const (
	freeGuesses = 10
	guessEvery  = 500 * time.Millisecond
	// laneCount bounds the memory, and the guesses of someone who has many addresses.
	laneCount = 256
)

// throttle slows wrong tokens. A client's attempts take turns, and a wrong one
// keeps its turn for a while, so nobody is ever refused for another's mistakes.
type throttle struct {
	seed     maphash.Seed
	clientOf echo.IPExtractor
	lanes    [laneCount]lane
}

type lane struct {
	turn     chan struct{}
	failures *rate.Limiter
}

func newThrottle() *throttle {
	t := &throttle{seed: maphash.MakeSeed(), clientOf: echo.ExtractIPFromXFFHeader()}
	for i := range t.lanes {
		t.lanes[i] = lane{make(chan struct{}, 1), rate.NewLimiter(rate.Every(guessEvery), freeGuesses)}
	}
	return t
}

func (t *throttle) try(r *http.Request, isRight func() bool) bool {
	l := t.laneOf(r)
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-r.Context().Done():
		return false
	}
	if isRight() {
		return true
	}
	// Hanging up must not end the wait, or a guesser would never sit through it.
	time.Sleep(l.failures.Reserve().Delay())
	return false
}

func (t *throttle) laneOf(r *http.Request) lane {
	client, _ := netip.ParseAddr(t.clientOf(r))
	if client = client.Unmap(); client.Is6() {
		client = netip.PrefixFrom(client, 64).Masked().Addr() // One subscriber has them all.
	}
	return t.lanes[maphash.Comparable(t.seed, client)%laneCount]
}
