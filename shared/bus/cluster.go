package bus

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A cluster does not answer a request that was meant for a server that has gone,
// so a small request is soon made again instead of being waited for.
const (
	quickAttempt  = time.Second
	quickAttempts = 8
)

var errNoLeader = errors.New("the stream has no leader")

// Insist makes a request that is safe to repeat. The last attempt gets the usual time, for a server that is only slow.
func Insist[T any](ctx context.Context, js jetstream.JetStream, request func(context.Context) (T, error)) (T, error) {
	for left := quickAttempts; left > 0 && js.Conn().ConnectedClusterName() != ""; left-- {
		attempt, cancel := context.WithTimeout(ctx, quickAttempt)
		answer, err := request(attempt)
		if !leaderless(err) || ctx.Err() != nil {
			cancel()
			return answer, err
		}
		<-attempt.Done()
		cancel()
	}
	return request(ctx)
}

func leaderless(err error) bool {
	refusal, _ := errors.AsType[*jetstream.APIError](err)
	return errors.Is(err, errNoLeader) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, jetstream.ErrNoStreamResponse) ||
		refusal != nil && refusal.Code == http.StatusServiceUnavailable
}

// MayPass reports whether an error is of the kind that a cluster gives while it starts, or chooses a leader.
func MayPass(err error) bool {
	return leaderless(err) || errors.As(err, new(*jetstream.APIError)) ||
		errors.Is(err, nats.ErrTimeout) || errors.Is(err, nats.ErrDisconnected) || errors.Is(err, nats.ErrNoResponders)
}

// Reconnect moves to another server of the cluster.
func (b *Bus) Reconnect() {
	_ = b.Conn.ForceReconnect() // It fails only on a connection that is closed.
	b.ReconnectItems()
}

// ReconnectItems moves only the public stream's connection, if it has one of its own to a cluster.
func (b *Bus) ReconnectItems() {
	if conn := b.Items.Conn(); conn != b.Conn && b.Replicas > 1 {
		_ = conn.ForceReconnect()
	}
}
