// Package console is the operator's way in over HTTP.
package console

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/services/console/auth"
	"github.com/feedwire/feedwire/services/console/web"
	"github.com/feedwire/feedwire/shared/service"
)

// Options are what the console knows of its own process.
type Options struct {
	Token     string
	ReaderURL string // The read-only NATS URL, if the server is embedded.
}

// Mount adds the console's routes.
func Mount(e *echo.Echo, env service.Env, options Options) {
	a, guard := &admin.Admin{Bus: env.Bus, Catalog: env.Catalog}, auth.New(options.Token, env.Key)
	web.Mount(e, a, guard)

	v1 := e.Group("/api/v1", api.Problems, guard.Require)
	api.Mount(v1, a, options.ReaderURL)
	api.MountBackup(v1, env)

	cron := ticks{a, env.Key.Password("tick")}
	e.Match([]string{http.MethodGet, http.MethodHead, http.MethodPost}, tickPath, cron.tick, api.Problems)
	v1.GET("/status", cron.status)
}
