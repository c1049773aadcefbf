package broker

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// scripted answers with each status in turn, and then is healthy.
type scripted []int

func (*scripted) JetStreamEnabled() bool { return true }

func (s *scripted) Healthz(*server.HealthzOptions) *server.HealthStatus {
	if len(*s) == 0 {
		return &server.HealthStatus{StatusCode: 200}
	}
	status := (*s)[0]
	*s = (*s)[1:]
	return &server.HealthStatus{StatusCode: status, Error: "the cause"}
}

func TestOnlyALastingFaultOfStorageEndsTheWatch(t *testing.T) {
	for name, c := range map[string]struct {
		statuses scripted
		ends     bool
	}{
		"a busy machine":           {scripted{500, 500, 500}, false},
		"streams that are created": {scripted{503, 200, 503}, false},
		"a failed write":           {scripted{200, 503, 503}, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			if err := watch(ctx, &c.statuses); (err != nil) != c.ends || c.ends && !strings.Contains(err.Error(), "the cause") {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
}
