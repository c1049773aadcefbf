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
	Guard     *auth.Guard // The process's only one, so that wrong tokens count together.
	ReaderURL string      // The read-only NATS URL, if the server is embedded.
}

// Mount adds the console's routes.
func Mount(e *echo.Echo, env service.Env, options Options) {
	a := &admin.Admin{Bus: env.Bus, Catalog: env.Catalog}
	web.Mount(e, a, options.Guard)

	v1 := e.Group("/api/v1", api.Problems, options.Guard.Require)
	api.Mount(v1, a, options.ReaderURL)
	api.MountBackup(v1, env)

	cron := ticks{a, env.Key.Password("tick")}
	e.Match([]string{http.MethodGet, http.MethodHead, http.MethodPost}, tickPath, cron.tick, api.Problems)
	v1.GET("/status", cron.status)
}
