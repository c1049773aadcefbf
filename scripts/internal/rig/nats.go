package rig

import (
	"github.com/nats-io/nats-server/v2/server"

	"github.com/feedwire/feedwire/shared/bus"
)

// Key is the FEEDWIRE_KEY of the processes that Join starts.
const Key = "the rig's key"

// NewNATS starts a plain JetStream server, such as an operator would run, and returns its URL.
func NewNATS(t T, changes ...func(*server.Options)) string {
	t.Helper()
	options := &server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true}
	for _, change := range changes {
		change(options)
	}
	s, err := server.NewServer(options)
	Must(t, err)
	s.Start()
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	if !s.ReadyForConnections(patience) {
		t.Fatalf("NATS did not start")
	}
	return s.ClientURL()
}

// Join prepares a feedwire that runs some services, or with "" all, on an external NATS.
func Join(t T, natsURL, only, config string) *Feedwire {
	t.Helper()
	f := New(t, config)
	f.Env = append(f.Env, "FEEDWIRE_KEY="+Key, "FEEDWIRE_NATS="+natsURL, "FEEDWIRE_ONLY="+only)
	return f
}

// NewShardedNATS is NewNATS for a system that has as many shards as one on a cluster.
func NewShardedNATS(t T, shards int) string {
	t.Helper()
	url := NewNATS(t)
	conn, err := bus.Dial(url)
	Must(t, err)
	defer conn.Close()
	_, err = bus.Open(t.Context(), conn, conn, shards)
	Must(t, err)
	return url
}
