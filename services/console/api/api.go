// Package api is the JSON API under /api/v1.
package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

type api struct {
	*admin.Admin
	readerURL string
}

// Mount adds the routes to a group that has checked the token.
func Mount(g *echo.Group, a *admin.Admin, readerURL string) {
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

	g.POST("/feeds/:id/pause", h.switchTo(catalog.KindFeeds, false))
	g.POST("/feeds/:id/resume", h.switchTo(catalog.KindFeeds, true))
	for _, kind := range []catalog.Kind{catalog.KindAccounts, catalog.KindAutomations} {
		g.POST("/"+string(kind)+"/:id/disable", h.switchTo(kind, false))
		g.POST("/"+string(kind)+"/:id/enable", h.switchTo(kind, true))
	}

	g.POST("/check", answer(h.check))
	g.POST("/feeds", h.addFeed)
	g.GET("/feeds/:id/items", answer(h.feedItems))
	g.GET("/projects", answer(h.projects))
	g.POST("/feeds/:id/resubscribe", h.showAfter(catalog.KindFeeds, h.Resubscribe))
	g.POST("/import", answer(h.importFeeds))
	g.GET("/export", h.exportFeeds)

	g.GET("/account-types", answer(h.accountTypes))
	g.POST("/accounts/:id/test", answer(h.testAccount))
	g.POST("/accounts/:id/resume", h.showAfter(catalog.KindAccounts, h.ResumeAccount))
	g.GET("/automations/:id/preview", paged(h.preview))
	g.POST("/preview", paged(h.previewDraft))
	g.GET("/outputs/:id/items", paged(h.outputItems))

	g.GET("/journal", paged(h.journal))
	g.GET("/posts", paged(h.posts))
	g.POST("/posts/:id/retry", answer(h.retry))
	g.POST("/posts/:id/discard", answer(h.discard))
	g.GET("/events", h.events)
	g.GET("/nats-url", answer(h.natsURL))
	g.GET("/openapi.json", answer(h.describe))
}

func (h api) natsURL(echo.Context) (any, error) {
	if h.readerURL == "" {
		return nil, echo.NewHTTPError(http.StatusNotFound, "this feedwire uses an external NATS server; ask its operator for a user that can read ITEMS")
	}
	return ReaderURL{h.readerURL}, nil
}
