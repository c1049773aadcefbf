package rig

import "github.com/feedwire/feedwire/shared/bus"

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
