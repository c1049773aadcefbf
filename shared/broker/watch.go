package broker

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/feedwire/feedwire/shared/agenda"
)

const watchEvery = 5 * time.Second

type watched interface {
	JetStreamEnabled() bool
	Healthz(*server.HealthzOptions) *server.HealthStatus
}

// Watch returns once ctx ends, or with an error if the server has given up storing.
// A stream that failed to write refuses every later write, until it is opened again.
func (b *Broker) Watch(ctx context.Context) error { return watch(ctx, b.server) }

func watch(ctx context.Context, s watched) error {
	// A fault must be seen twice running, since a stream that is just being created shows as one.
	for before := ""; agenda.Pause(ctx, watchEvery); {
		fault := storageFault(s)
		if fault != "" && before != "" {
			return fmt.Errorf("the embedded NATS server can no longer store: %s; check the disk, and start feedwire again", fault)
		}
		before = fault
	}
	return nil
}

func storageFault(s watched) string {
	if !s.JetStreamEnabled() {
		return "JetStream has stopped"
	}
	// A 500 says only that the server's check of its ports took over a millisecond, as it does on a busy machine.
	if health := s.Healthz(nil); health.StatusCode == http.StatusServiceUnavailable {
		return health.Error
	}
	return ""
}
