package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	"github.com/klauspost/compress/gzip"
)

var errTooSlow = fmt.Errorf("the download took longer than the limit of %.0f minutes", Timeout.Minutes())

// StatusError is an answer whose status is not 2xx.
type StatusError struct {
	Status     int
	RetryAfter time.Duration // Zero if the server named none.
}

func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the server answered %d %s", e.Status, http.StatusText(e.Status)))
}

// explain puts a transport's error in plain words.
func explain(ctx context.Context, err error) error {
	if ctx.Err() != nil && !errors.Is(err, errTrickle) {
		return context.Cause(ctx)
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("cannot look up %s: %s", dns.Name, dns.Err)
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the server's certificate is not valid: %w", certificate.Err)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return errors.New("the server does not speak HTTPS")
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return errors.New("the server did not answer in time")
	}
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return errors.New("the server refused the connection")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return errors.New("the download was cut short")
	case errors.Is(err, io.EOF):
		return errors.New("the server closed the connection without an answer")
	case errors.Is(err, gzip.ErrHeader), errors.Is(err, gzip.ErrChecksum):
		return errors.New("the server's gzip data is damaged")
	}
	return err
}
