// Package bustest gives tests a real NATS server.
package bustest

import (
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/broker"
	"github.com/feedwire/feedwire/shared/bus"
)

// New returns a bus on an embedded server that stops when the test ends.
func New(t testing.TB, shards int) *bus.Bus {
	t.Helper()
	server, err := broker.Start(broker.Options{Dir: t.TempDir(), ReaderPassword: "unused"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	b, err := bus.Open(t.Context(), server.Services, server.Items, shards)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// Eventually waits until done reports true, and fails the test if it never does.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	tick := time.NewTicker(5 * time.Millisecond)
	defer tick.Stop()
	for deadline := time.Now().Add(time.Minute); !done(); <-tick.C {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
