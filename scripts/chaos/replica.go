package main

import (
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/shared/bus"
)

// staleReplica starts the relay on a NATS server that is cut off, and so still
// describes ITEMS as it was before the events that the others have taken since.
func staleReplica(t rig.T) {
	w, servers := newWorld(t), startNATSCluster(t)
	majority, stale := servers[:2], servers[2:]
	feedwire := rig.Join(t, majority.url("services"), "", "")
	feedwire.Configure(w.config(feedwire.Public()))
	feedwire.Env = append(feedwire.Env, "FEEDWIRE_SHARDS=2", "FEEDWIRE_NATS_ITEMS="+majority.url("relay"))
	feedwire.Start()
	w.awaitBaseline(feedwire)
	stop := w.publish()

	stale[0].cutOff.Store(true)
	staleEnd, fullEnd := itemsEnd(t, stale), itemsEnd(t, majority)
	rig.Eventually(t, "the server that is cut off answers from old state", func() bool {
		behind, led := staleEnd()
		ahead, _ := fullEnd()
		return !led && behind >= 0 && ahead > behind
	})
	feedwire.Stop()
	feedwire.Env = append(feedwire.Env, "FEEDWIRE_NATS_ITEMS="+stale.url("relay"))
	feedwire.Launch()
	w.pause(2 * recovery)
	stale[0].cutOff.Store(false)
	feedwire.AwaitReadyFor(time.Minute)
	w.pause(recovery)
	stop()
	w.verify(feedwire, servers.url("reader"))
}

// itemsEnd returns a way to ask some servers where ITEMS ends. No answer gives -1.
func itemsEnd(t rig.T, servers natsCluster) func() (last int, hasLeader bool) {
	conn, err := nats.Connect(servers.url("reader"))
	rig.Must(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(time.Second))
	rig.Must(t, err)
	return func() (int, bool) {
		stream, err := js.Stream(t.Context(), bus.ItemsStream)
		if err != nil {
			return -1, false
		}
		return int(stream.CachedInfo().State.LastSeq), stream.CachedInfo().Cluster.Leader != ""
	}
}
