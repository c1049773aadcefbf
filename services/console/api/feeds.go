package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/calls"
)

func (h api) check(c echo.Context) (any, error) {
	fields, err := readObject(c)
	if err != nil {
		return nil, err
	}
	return h.Check(c.Request().Context(), fields)
}

func (h api) addFeed(c echo.Context) error {
	fields, err := readObject(c)
	if err != nil {
		return err
	}
	f, created, err := h.AddFeed(c.Request().Context(), fields)
	if err != nil {
		return err
	}
	return saved(c, created, h.Catalog.Show(f))
}

func (h api) feedItems(c echo.Context) (any, error) {
	return h.FeedItems(c.Request().Context(), c.Param("id"))
}

func (h api) projects(echo.Context) (any, error) {
	return admin.Page[admin.Project]{Items: h.Projects()}, nil
}

func (h api) sync(request func(id string) calls.SyncRequest) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		req := request(c.Param("id"))
		if req.Wait, err = flag(c, "wait", false); err != nil {
			return err
		}
		if req.Full, err = flag(c, "full", false); err != nil {
			return err
		}
		result, err := h.Sync(c.Request().Context(), req)
		if err != nil {
			return err
		}
		if req.Wait {
			return c.JSON(http.StatusOK, result)
		}
		return c.JSON(http.StatusAccepted, SyncStarted{result.Feeds})
	}
}
