package console

import (
	"cmp"
	"crypto/subtle"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/shared/calls"
)

const tickPath = "/tick"

// ticks lets a cron service have the due feeds checked, with a key that can do nothing else.
type ticks struct {
	admin *admin.Admin
	key   string
}

func (t ticks) tick(c echo.Context) error {
	if subtle.ConstantTimeCompare([]byte(c.QueryParam("key")), []byte(t.key)) != 1 {
		return echo.NewHTTPError(http.StatusUnauthorized, "the key is missing or wrong; feedwire status prints the URL with it")
	}
	wait, _ := strconv.ParseBool(c.QueryParam("wait"))
	result, err := t.admin.Sync(c.Request().Context(), calls.SyncRequest{DueOnly: true, Wait: wait})
	if err != nil {
		return err
	}
	// Some cron services take any status but 200 for a failure.
	return c.JSON(http.StatusOK, map[string]int{"feeds": result.Feeds})
}

// status adds the tick URL, which without public_url depends on how we were reached.
func (t ticks) status(c echo.Context) error {
	base := cmp.Or(t.admin.Catalog.Settings().PublicURL, c.Scheme()+"://"+c.Request().Host)
	return c.JSON(http.StatusOK, api.Status{Status: t.admin.Status(c.Request().Context()), TickURL: base + tickPath + "?key=" + t.key})
}
