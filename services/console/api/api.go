// Package api is the JSON API under /api/v1.
package api

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/journal"
)

type api struct {
	admin     *admin.Workbench
	readerURL string
}

// Mount adds the routes to a group that has checked the token.
func Mount(g *echo.Group, a *admin.Workbench, readerURL string) {
	h := api{a, readerURL}
	for _, kind := range catalog.Listed {
		path := "/" + string(kind)
		g.GET(path, h.list(kind))
		g.GET(path+"/:id", h.show(kind))
		g.PUT(path+"/:id", h.put(kind))
		g.DELETE(path+"/:id", h.delete(kind))
	}
	g.GET("/settings", h.show(catalog.KindSettings))
	g.PUT("/settings", h.put(catalog.KindSettings))

	g.POST("/sync", h.sync(func(string) calls.SyncRequest { return calls.SyncRequest{} }))
	g.POST("/tick", h.sync(func(string) calls.SyncRequest { return calls.SyncRequest{DueOnly: true} }))
	g.POST("/feeds/:id/sync", h.sync(func(id string) calls.SyncRequest { return calls.SyncRequest{Feeds: []string{id}} }))
	g.POST("/projects/:id/sync", h.sync(func(id string) calls.SyncRequest { return calls.SyncRequest{Project: id} }))

	g.POST("/feeds/:id/resubscribe", answer(h.resubscribe))
	g.POST("/import", answer(h.importFeeds))
	g.GET("/export", h.exportFeeds)

	g.GET("/account-types", answer(h.accountTypes))
	g.POST("/accounts/:id/test", answer(h.testAccount))
	g.POST("/accounts/:id/resume", answer(h.resumeAccount))
	g.GET("/automations/:id/preview", paged(h.preview))
	g.GET("/outputs/:id/items", paged(h.outputItems))

	g.GET("/journal", paged(h.journal))
	g.GET("/posts", paged(h.posts))
	g.POST("/posts/:id/retry", answer(h.retry))
	g.POST("/posts/:id/discard", answer(h.discard))
	g.GET("/nats-url", answer(h.natsURL))
	g.GET("/openapi.json", answer(h.describe))
}

func refOf(c echo.Context, kind catalog.Kind) catalog.Ref {
	return catalog.Ref{Kind: kind, ID: c.Param("id")}
}

func (h api) list(kind catalog.Kind) echo.HandlerFunc {
	return paged(func(c echo.Context, limit int) (any, error) {
		q := FeedQuery(c, limit)
		if kind == catalog.KindFeeds {
			return h.admin.ListFeeds(c.Request().Context(), q)
		}
		return h.admin.List(c.Request().Context(), kind, q.ListQuery), nil
	})
}

func (h api) show(kind catalog.Kind) echo.HandlerFunc {
	return answer(func(c echo.Context) (any, error) { return h.admin.Show(c.Request().Context(), refOf(c, kind)) })
}

func (h api) put(kind catalog.Kind) echo.HandlerFunc {
	return func(c echo.Context) error {
		check, err := flag(c, "check", true)
		if err != nil {
			return err
		}
		fields, err := readObject(c)
		if err != nil {
			return err
		}
		created, err := h.admin.Put(c.Request().Context(), refOf(c, kind), fields, check)
		if err != nil {
			return err
		}
		shown, err := h.admin.Show(c.Request().Context(), refOf(c, kind))
		if err != nil {
			return err
		}
		if created {
			return c.JSON(http.StatusCreated, shown)
		}
		return c.JSON(http.StatusOK, shown)
	}
}

func (h api) delete(kind catalog.Kind) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := h.admin.Catalog.Delete(c.Request().Context(), refOf(c, kind)); err != nil {
			return err
		}
		return c.NoContent(http.StatusNoContent)
	}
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
		result, err := h.admin.Sync(c.Request().Context(), req)
		if err != nil {
			return err
		}
		if req.Wait {
			return c.JSON(http.StatusOK, result)
		}
		return c.JSON(http.StatusAccepted, SyncStarted{result.Feeds})
	}
}

func (h api) resubscribe(c echo.Context) (any, error) {
	if err := h.admin.Resubscribe(c.Request().Context(), c.Param("id")); err != nil {
		return nil, err
	}
	return h.admin.Show(c.Request().Context(), refOf(c, catalog.KindFeeds))
}

func (h api) accountTypes(echo.Context) (any, error) {
	return admin.Page[catalog.AccountType]{Items: h.admin.Catalog.AccountTypes()}, nil
}

// testAccount answers 200 whatever the network says, since the test itself has run.
func (h api) testAccount(c echo.Context) (any, error) {
	who, err := h.admin.TestAccount(c.Request().Context(), c.Param("id"))
	if refusal, refused := errors.AsType[*bus.RefusalError](err); refused && !refusal.NotFound {
		return AccountTest{Error: refusal.Reason}, nil
	}
	return AccountTest{OK: true, Identity: who}, err
}

func (h api) resumeAccount(c echo.Context) (any, error) {
	if err := h.admin.ResumeAccount(c.Request().Context(), c.Param("id")); err != nil {
		return nil, err
	}
	return h.admin.Show(c.Request().Context(), refOf(c, catalog.KindAccounts))
}

func (h api) preview(c echo.Context, limit int) (any, error) {
	items, err := h.admin.Preview(c.Request().Context(), c.Param("id"), c.QueryParam("feed"), limit)
	return admin.Page[admin.PreviewItem]{Items: items}, err
}

func (h api) journal(c echo.Context, limit int) (any, error) {
	return h.admin.Journal(c.Request().Context(), journal.Query{
		Feed: c.QueryParam("feed"), Item: c.QueryParam("item"), Automation: c.QueryParam("automation"), Account: c.QueryParam("account"),
		Outcome: c.QueryParam("outcome"), After: c.QueryParam("after"), Limit: limit,
	})
}

func (h api) posts(c echo.Context, limit int) (any, error) {
	return h.admin.Posts(c.Request().Context(), calls.PostQuery{
		Feed: c.QueryParam("feed"), Item: c.QueryParam("item"), Automation: c.QueryParam("automation"), Account: c.QueryParam("account"),
		State: calls.PostState(c.QueryParam("state")), After: c.QueryParam("after"), Limit: limit,
	})
}

func (h api) retry(c echo.Context) (any, error) {
	return h.admin.Retry(c.Request().Context(), c.Param("id"))
}

func (h api) discard(c echo.Context) (any, error) {
	return h.admin.Discard(c.Request().Context(), c.Param("id"))
}

func (h api) natsURL(echo.Context) (any, error) {
	if h.readerURL == "" {
		return nil, echo.NewHTTPError(http.StatusNotFound, "this feedwire uses an external NATS server; ask its operator for a user that can read ITEMS")
	}
	return ReaderURL{h.readerURL}, nil
}
