package fetch

import (
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

// serveTLS starts a server that offers HTTP/2, and says whether a session was resumed.
func serveTLS(t *testing.T, client *Client, closed func()) string {
	t.Helper()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.TLS.DidResume) }))
	server.EnableHTTP2 = true
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			closed()
		}
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	config := client.transports[reachLoopback].TLSClientConfig
	config.RootCAs = x509.NewCertPool()
	config.RootCAs.AddCert(server.Certificate())
	return server.URL
}

func TestASessionOutlivesItsConnection(t *testing.T) {
	client := NewClient(Allowed{})
	address := serveTLS(t, client, func() {})
	for _, want := range []string{"false", "true", "true"} {
		if resumed, _, err := client.Document(t.Context(), Request{URL: address}); err != nil || string(resumed) != want {
			t.Fatalf("resumed: %s, %v; want %s", resumed, err, want)
		}
		client.Close()
	}
}

func TestIdleConnectionsAreBounded(t *testing.T) {
	client, closed := NewClient(Allowed{}), make(chan struct{})
	client.transports[reachLoopback].MaxIdleConns = 1
	for _, address := range []string{serveTLS(t, client, func() { close(closed) }), serveTLS(t, client, func() {})} {
		if _, _, err := client.Document(t.Context(), Request{URL: address}); err != nil {
			t.Fatal(err)
		}
	}
	select {
	case <-closed:
	case <-time.After(10 * time.Second):
		t.Error("the older connection is still open")
	}
}
