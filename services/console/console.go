// Package console is the operator's way in over HTTP.
package console

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/shared/service"
)

// Options are what the console knows of its own process.
type Options struct {
	Token     string
	ReaderURL string // The read-only NATS URL, if the server is embedded.
}

// Mount adds the console's routes.
func Mount(e *echo.Echo, env service.Env, options Options) {
	a := &admin.Admin{Bus: env.Bus, Catalog: env.Catalog}
	v1 := e.Group("/api/v1", api.Problems, requireToken(options.Token))
	api.Mount(v1, a, options.ReaderURL)

	api.MountBackup(v1, env)

	cron := ticks{a, env.Key.Password("tick")}
	e.Match([]string{http.MethodGet, http.MethodHead, http.MethodPost}, tickPath, cron.tick, api.Problems)
	v1.GET("/status", cron.status)
}

func requireToken(token string) echo.MiddlewareFunc {
	want := sha256.Sum256([]byte(token))
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			scheme, given, _ := strings.Cut(c.Request().Header.Get("Authorization"), " ")
			if got := sha256.Sum256([]byte(strings.TrimSpace(given))); !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
				c.Response().Header().Set("WWW-Authenticate", "Bearer")
				return echo.NewHTTPError(http.StatusUnauthorized, "send the admin token as Authorization: Bearer; it is FEEDWIRE_TOKEN, or in the data folder's token file")
			}
			return next(c)
		}
	}
}
