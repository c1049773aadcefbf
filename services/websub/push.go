package websub

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
)

// maxPush bounds a push's body. A larger feed is polled instead.
const maxPush = 8 << 20

// receive answers 2xx to a true push only once it is stored.
func (h *callbacks) receive(c echo.Context) error {
	to, req := callbackOf(c), c.Request()
	body, err := h.memory.admit(to.Feed)
	if err != nil {
		return unavailable(c, err)
	}
	defer body.release()

	t, err := ask(c, h.Bus, termsCall, h.Bus.ShardOf(to.Feed), to)
	if err != nil {
		return unavailable(c, err)
	}
	f, signature := h.Catalog.Feed(to.Feed), req.Header.Get("X-Hub-Signature")
	switch {
	case t == nil || f == nil:
		return refuse(c, http.StatusGone, "the subscription has ended")
	case signature == "":
		return refuse(c, http.StatusForbidden, "X-Hub-Signature is missing")
	case req.ContentLength > maxPush:
		return h.tooLarge(c, f)
	}
	_, err = io.Copy(body, io.LimitReader(req.Body, maxPush+1))
	switch {
	case errors.Is(err, errBusy):
		return unavailable(c, err)
	case err != nil:
		return refuse(c, http.StatusBadRequest, "the body did not arrive whole and in time")
	case len(body.data) > maxPush:
		return h.tooLarge(c, f)
	}

	key, err := h.Key.Open(to.Token, t.Secret)
	switch {
	case err != nil:
	case !signed(signature, key, body.data): // The usual answer tells a forger nothing.
	case t.PingOnly || len(bytes.TrimSpace(body.data)) == 0:
		err = h.ping(c, f)
	default:
		err = h.documents.Put(bus.Document{
			Feed: f.ID, Revision: t.Revision, Via: event.Push, Fetched: time.Now(), Base: t.Base,
			ContentType: req.Header.Get("Content-Type"), Body: body.data, Reply: calls.PushOutcomeSubject(pollerShard(h.Bus, f)),
		})
	}
	if err != nil {
		return unavailable(c, err)
	}
	return c.NoContent(http.StatusAccepted)
}

func (h *callbacks) ping(c echo.Context, f *catalog.Feed) error {
	_, err := ask(c, h.Bus, calls.Ping, pollerShard(h.Bus, f), f.ID)
	return err
}

// tooLarge still takes the hint: only the hub knows the callback, and the poller limits what pings can cause.
func (h *callbacks) tooLarge(c echo.Context, f *catalog.Feed) error {
	_ = h.ping(c, f) // The next poll finds the change anyway.
	return refuse(c, http.StatusRequestEntityTooLarge, "the body is larger than the limit of 8 MiB")
}
