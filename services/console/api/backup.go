package api

import (
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/backup"
	"github.com/feedwire/feedwire/shared/service"
)

// MountBackup adds the route that streams a backup.
func MountBackup(g *echo.Group, env service.Env) {
	g.GET("/backup", func(c echo.Context) error {
		ctx, cut := c.Request().Context(), &backup.Cut{Env: env}
		defer cut.Release(ctx)
		if err := cut.Take(ctx); err != nil {
			return err
		}
		c.Response().Header().Set("Content-Type", "application/zstd")
		c.Response().Header().Set("Content-Disposition", `attachment; filename="feedwire.backup"`)
		if err := cut.Write(ctx, c.Response()); err != nil {
			slog.Error("a backup failed", "error", err)
			panic(http.ErrAbortHandler) // The only way left to tell the client.
		}
		return nil
	})
}
