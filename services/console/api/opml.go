package api

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/opml"
)

// LeftOutHeader counts the feeds that an export does not list.
const LeftOutHeader = "Feedwire-Left-Out"

func (h api) importFeeds(c echo.Context) (_ any, err error) {
	options := admin.ImportOptions{Project: c.QueryParam("project")}
	for name, value := range map[string]*bool{"allow_http": &options.AllowHTTP, "paused": &options.Paused, "dry_run": &options.DryRun} {
		if *value, err = flag(c, name, false); err != nil {
			return nil, err
		}
	}
	return h.Import(c.Request().Context(), c.Request().Body, options)
}

func (h api) exportFeeds(c echo.Context) error {
	subscriptions, leftOut, err := h.Export(c.Request().Context(), c.QueryParam("project"))
	if err != nil {
		return err
	}
	header := c.Response().Header()
	header.Set("Content-Type", opml.ContentType)
	header.Set("Content-Disposition", `attachment; filename="feedwire.opml"`)
	header.Set(LeftOutHeader, strconv.Itoa(leftOut))
	c.Response().WriteHeader(http.StatusOK)
	return opml.Write(c.Response(), subscriptions)
}
