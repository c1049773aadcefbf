package composer

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"log/slog"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/composer/render"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/service"
)

const (
	askTimeout = 15 * time.Second
	// sendTimeout keeps a reader that stalls from pinning an old document.
	sendTimeout = 5 * time.Minute
)

// server answers requests for outputs.
type server struct {
	service.Env
	builder atomic.Pointer[composer] // Nil unless it runs in this process.
	copies  slots[remoteCopy]
}

func (s *server) serve(c echo.Context) error {
	ending := path.Ext(c.Param("file"))
	format := slices.IndexFunc(render.Formats, func(f render.Format) bool { return f.Ending == ending })
	header := c.Response().Header()
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	if format < 0 {
		return missing(c)
	}
	// Whether the key opens it is decided twice, so that an edit meanwhile cannot show private items to a request without one.
	admitted := func() *catalog.Output {
		if o := s.Catalog.Output(strings.TrimSuffix(c.Param("file"), ending)); o != nil && (o.Key == "" || sameKey(o.Key, c.QueryParam("key"))) {
			return o
		}
		return nil
	}
	o := admitted()
	if o == nil {
		return missing(c)
	}
	doc, err := s.document(c.Request().Context(), o.ID, ending)
	if refusal, _ := errors.AsType[*bus.RefusalError](err); refusal != nil && refusal.NotFound || admitted() == nil {
		return missing(c)
	}
	if err != nil {
		slog.Warn("cannot serve an output", "output", o.ID, "error", err)
		header.Set("Retry-After", "10")
		return c.String(http.StatusServiceUnavailable, "try again later\n")
	}

	audience := "public"
	if o.Key != "" {
		audience = "private"
		header.Set("X-Robots-Tag", "noindex")
	} else {
		header.Set("Access-Control-Allow-Origin", "*")
	}
	header.Set("Cache-Control", audience+", max-age="+strconv.Itoa(int(o.CacheFor().Seconds())))
	header.Set("Content-Type", render.Formats[format].MediaType+"; charset=utf-8")
	// The console shares this origin.
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
	_ = http.NewResponseController(c.Response()).SetWriteDeadline(time.Now().Add(sendTimeout)) // It fails only on a connection that is gone.
	doc.send(c.Response(), c.Request())
	return nil
}

// missing also answers a wrong key, so that nobody learns which outputs exist.
func missing(c echo.Context) error {
	return c.String(http.StatusNotFound, "there is no such output; its address ends in .xml, .atom or .json, then ?key=… if it has one\n")
}

func sameKey(want, given string) bool {
	a, b := sha256.Sum256([]byte(want)), sha256.Sum256([]byte(given))
	return hmac.Equal(a[:], b[:])
}

func (s *server) document(ctx context.Context, outputID, ending string) (*document, error) {
	builder := s.builder.Load()
	if builder == nil || !builder.lease.Valid() {
		return s.copyOf(ctx, outputID, ending)
	}
	b, err := builder.requested(outputID)
	if err != nil {
		return nil, err
	}
	return b.documents[ending](), nil
}
