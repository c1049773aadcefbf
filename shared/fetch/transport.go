package fetch

import (
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"
)

const (
	connectTimeout = 15 * time.Second
	answerTimeout  = 30 * time.Second

	maxIdleConnections = 1000
	// A connection seldom lasts until its host's next check. A session does, and
	// spares that check the costliest part of a handshake: verifying the certificates.
	maxSessions = 4096
)

// newTransport returns a pool of connections that stay within one reach.
func newTransport(allowed Allowed, r reach) *http.Transport {
	dialer := &net.Dialer{Timeout: connectTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		addr, err := netip.ParseAddrPort(address)
		if err == nil && !allowed.permits(r, addr.Addr()) {
			return &RefusedError{Addr: addr.Addr()}
		}
		return err
	}}
	// HTTP/2 connections escape MaxIdleConns, and read megabytes ahead of the budget for bodies.
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return &http.Transport{
		Proxy:                  nil, // The guard would see only the proxy's address.
		DialContext:            dialer.DialContext,
		Protocols:              &protocols,
		TLSClientConfig:        &tls.Config{ClientSessionCache: tls.NewLRUClientSessionCache(maxSessions)},
		DisableCompression:     true,
		TLSHandshakeTimeout:    connectTimeout,
		ResponseHeaderTimeout:  answerTimeout,
		MaxResponseHeaderBytes: 256 << 10,
		MaxIdleConns:           maxIdleConnections,
		MaxIdleConnsPerHost:    16,
		IdleConnTimeout:        90 * time.Second,
	}
}
