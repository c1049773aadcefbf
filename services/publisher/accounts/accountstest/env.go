package accountstest

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/feedwire/feedwire/services/publisher/network"
)

// Env returns what the publisher would lend a client, with a login kept in memory.
func Env(t testing.TB) network.Env {
	transport := &http.Transport{}
	t.Cleanup(transport.CloseIdleConnections)
	return network.Env{
		HTTP: &http.Client{
			Transport:     transport,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		Session: &session{},
	}
}

type session struct{ login atomic.Value }

func (s *session) Load() ([]byte, error) {
	login, _ := s.login.Load().([]byte)
	return login, nil
}

func (s *session) Save(_ context.Context, login []byte) error {
	s.login.Store(login)
	return nil
}
