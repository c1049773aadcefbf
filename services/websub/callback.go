package websub

import (
	"context"
	"crypto/hmac"
	"log/slog"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/websub/subscription"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/secret"
	"github.com/feedwire/feedwire/shared/service"
)

const (
	callbackRoute = "/websub/:feed/:token/:proof"

	// readTimeout bounds the reading of a body, also of one that is refused.
	readTimeout  = 15 * time.Second
	maxChallenge = 2 << 10
)

// callback names one subscription.
type callback struct{ Feed, Token string }

// callbackPath ends in a proof that we made it, so that a guess costs no more than one hash.
func callbackPath(key *secret.Key, feedID, token string) string {
	path := "/websub/" + feedID + "/" + token
	return path + "/" + key.Password(path)
}

// callbacks takes the hubs' calls, for all shards.
type callbacks struct {
	service.Env
	documents *bus.DocumentQueue
	memory    budget
}

func callbackOf(c echo.Context) callback { return callback{c.Param("feed"), c.Param("token")} }

func (h *callbacks) requireOurs(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Header().Set("X-Content-Type-Options", "nosniff")
		c.Response().Header().Set("Cache-Control", "no-store")
		if c.Request().ContentLength != 0 {
			// It fails only on a connection that is gone.
			_ = http.NewResponseController(c.Response()).SetReadDeadline(time.Now().Add(readTimeout))
		}
		if to := callbackOf(c); !hmac.Equal([]byte(c.Request().URL.Path), []byte(callbackPath(h.Key, to.Feed, to.Token))) {
			return refuse(c, http.StatusNotFound, "there is no such subscription")
		}
		return next(c)
	}
}

// verify answers a hub's verification or denial, once it is stored.
func (h *callbacks) verify(c echo.Context) error {
	to, challenge := callbackOf(c), c.QueryParam("hub.challenge")
	v := subscription.Verification{
		Token: to.Token, Mode: subscription.Mode(c.QueryParam("hub.mode")), Topic: c.QueryParam("hub.topic"),
		LeaseSeconds: c.QueryParam("hub.lease_seconds"), Reason: c.QueryParam("hub.reason"),
	}
	if v.Mode == subscription.Denied {
		challenge = ""
	} else if challenge == "" || len(challenge) > maxChallenge {
		return refuse(c, http.StatusNotFound, "hub.challenge is missing or too long")
	}
	agreed, err := ask(c, h.Bus, verifyCall, h.Bus.ShardOf(to.Feed), verifyRequest{to.Feed, v})
	switch {
	case err != nil:
		return unavailable(c, err)
	case !agreed:
		return refuse(c, http.StatusNotFound, "we did not ask for this")
	}
	return c.String(http.StatusOK, challenge)
}

func ask[Request, Answer any](c echo.Context, b *bus.Bus, call bus.Call[Request, Answer], shard int, request Request) (Answer, error) {
	ctx, cancel := context.WithTimeout(c.Request().Context(), askTimeout)
	defer cancel()
	return call.Ask(ctx, b, shard, request)
}

// refuse closes the connection, or the server would read on through an unwanted body before it answers.
func refuse(c echo.Context, status int, reason string) error {
	c.Response().Header().Set("Connection", "close")
	return c.String(status, reason+"\n")
}

func unavailable(c echo.Context, cause error) error {
	slog.Debug("asked a hub to call again", "feed", c.Param("feed"), "error", cause)
	c.Response().Header().Set("Retry-After", "10")
	return refuse(c, http.StatusServiceUnavailable, "try again later")
}
