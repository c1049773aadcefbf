package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

type workbench struct{ *admin.Workbench }

// MountWorkbench adds the routes for finding, trying out and watching, to a group that has checked the token.
func MountWorkbench(g *echo.Group, w *admin.Workbench) {
	h := workbench{w}
	g.POST("/check", answer(h.check))
	g.POST("/feeds", h.addFeed)
	g.GET("/feeds/:id/items", answer(h.feedItems))
	g.GET("/projects", answer(h.projects))
	g.POST("/preview", paged(h.previewDraft))
	g.GET("/events", h.events)

	g.POST("/feeds/:id/pause", h.switchTo(catalog.KindFeeds, false))
	g.POST("/feeds/:id/resume", h.switchTo(catalog.KindFeeds, true))
	for _, kind := range []catalog.Kind{catalog.KindAccounts, catalog.KindAutomations} {
		g.POST("/"+string(kind)+"/:id/disable", h.switchTo(kind, false))
		g.POST("/"+string(kind)+"/:id/enable", h.switchTo(kind, true))
	}
}

func (h workbench) check(c echo.Context) (any, error) {
	fields, err := readObject(c)
	if err != nil {
		return nil, err
	}
	return h.Check(c.Request().Context(), fields)
}

func (h workbench) addFeed(c echo.Context) error {
	fields, err := readObject(c)
	if err != nil {
		return err
	}
	f, created, err := h.AddFeed(c.Request().Context(), fields)
	if err != nil {
		return err
	}
	if created {
		return c.JSON(http.StatusCreated, h.Catalog.Show(f))
	}
	return c.JSON(http.StatusOK, h.Catalog.Show(f))
}

// FeedQuery reads a search for feeds from a request's query.
func FeedQuery(c echo.Context, limit int) admin.FeedQuery {
	return admin.FeedQuery{
		ListQuery: admin.ListQuery{Project: c.QueryParam("project"), Search: c.QueryParam("q"), After: c.QueryParam("after"), Limit: limit},
		Health:    calls.Health(c.QueryParam("health")),
	}
}

func (h workbench) feedItems(c echo.Context) (any, error) {
	return h.FeedItems(c.Request().Context(), c.Param("id"))
}

func (h workbench) projects(echo.Context) (any, error) {
	return admin.Page[admin.Project]{Items: h.Projects()}, nil
}

func (h workbench) previewDraft(c echo.Context, limit int) (any, error) {
	fields, err := readObject(c)
	if err != nil {
		return nil, err
	}
	items, err := h.PreviewDraft(c.Request().Context(), fields, c.QueryParam("feed"), limit)
	return admin.Page[admin.PreviewItem]{Items: items}, err
}

func (h workbench) switchTo(kind catalog.Kind, on bool) echo.HandlerFunc {
	return answer(func(c echo.Context) (any, error) {
		if err := h.Switch(c.Request().Context(), refOf(c, kind), on); err != nil {
			return nil, err
		}
		return h.Show(c.Request().Context(), refOf(c, kind))
	})
}
