package api

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/catalog"
)

// keepAliveEvery is within the idle limit of common proxies.
const keepAliveEvery = 25 * time.Second

// events streams ITEMS as server-sent events, each with its sequence as its id.
func (h api) events(c echo.Context) error {
	ctx, out := c.Request().Context(), c.Response()
	after, err := h.startOfEvents(c)
	if err != nil {
		return err
	}
	events, err := h.FollowEvents(ctx, c.QueryParam("feed"), after)
	if err != nil {
		return err
	}
	out.Header().Set("Content-Type", "text/event-stream")
	out.Header().Set("X-Accel-Buffering", "no")
	out.WriteHeader(http.StatusOK)
	// An id without data gives a listener that reconnects its place.
	_, err = fmt.Fprintf(out, "id: %d\n\n", after)
	for idle := time.Tick(keepAliveEvery); err == nil; {
		out.Flush()
		select {
		case <-ctx.Done():
			return nil
		case <-idle:
			_, err = fmt.Fprint(out, ":\n\n")
		case e, open := <-events:
			if !open {
				return nil // The listener reconnects.
			}
			_, err = fmt.Fprintf(out, "id: %d\ndata: %s\n\n", e.Sequence, bytes.TrimSpace(e.JSON))
		}
	}
	return err
}

func (h api) startOfEvents(c echo.Context) (uint64, error) {
	_, last, err := h.LatestEvents(c.Request().Context(), 0)
	given := cmp.Or(c.Request().Header.Get("Last-Event-ID"), c.QueryParam("after"))
	if given == "" || err != nil {
		return last, err
	}
	after, err := strconv.ParseUint(given, 10, 64)
	if err != nil {
		return 0, &catalog.FieldError{Field: "after", Problem: "must be the id of a streamed event, or 0 for all that are kept"}
	}
	return min(after, last), nil
}
