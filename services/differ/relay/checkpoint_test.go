package relay

import (
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

func TestAReplicaThatLagsIsNotANewStream(t *testing.T) {
	at := checkpoint{Items: 100, Stream: time.Unix(1, 0)}
	info := &jetstream.StreamInfo{Config: jetstream.StreamConfig{Replicas: 3}, Created: at.Stream, State: jetstream.StreamState{LastSeq: 90}}
	if at.outlivedItsStream(info) {
		t.Error("the checkpoint would move back, and ten events be skipped")
	}
	if info.Created = time.Unix(2, 0); !at.outlivedItsStream(info) {
		t.Error("a stream that was made again went unnoticed")
	}
}
