package composer

import (
	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/service"
)

// Start mounts the service's routes and returns its sharded work.
func Start(_ *echo.Echo, _ service.Env) lease.Role { return lease.Role{Name: "composer"} }
