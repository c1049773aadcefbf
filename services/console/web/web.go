// Package web is the console's pages. They are rendered on the server, and work without scripts.
package web

import (
	"net/http"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/console/auth"
	"github.com/feedwire/feedwire/shared/catalog"
)

const pageSize = 50

// contentPolicy allows nothing inline, and nothing from another host.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type site struct {
	*admin.Admin
	guard *auth.Guard
}

// Mount adds the pages. Only the sign-in page and the assets are open.
func Mount(e *echo.Echo, a *admin.Admin, guard *auth.Guard) {
	s := site{a, guard}
	secure := middleware.SecureWithConfig(middleware.SecureConfig{
		ContentSecurityPolicy: contentPolicy, ContentTypeNosniff: "nosniff", XFrameOptions: "DENY", ReferrerPolicy: "same-origin",
	})
	// A group would also claim every path that no route has.
	open := []echo.MiddlewareFunc{secure, s.errorPages, guard.SameOrigin, middleware.BodyLimit("1M")}
	closed := []echo.MiddlewareFunc{secure, s.errorPages, guard.Require, middleware.BodyLimit("1M")}
	get := func(path string, h echo.HandlerFunc) { e.GET(path, h, closed...) }
	post := func(path string, h echo.HandlerFunc) { e.POST(path, h, closed...) }
	form := func(path string, h echo.HandlerFunc) { get(path, h); post(path, h) }

	e.GET("/assets/:name", serveAsset, secure)
	e.Match([]string{http.MethodGet, http.MethodPost}, signInPath, s.signIn, open...)
	post("/logout", s.signOut)

	get("/", s.overview)
	form("/settings", s.editSettings)

	get("/feeds", s.feeds)
	form("/new/feed", s.newFeed)
	e.Match([]string{http.MethodGet, http.MethodPost}, "/new/feeds", s.importFeeds, secure, s.errorPages, guard.Require, middleware.BodyLimit("128M"))
	get("/feeds/:id", s.feed)
	get("/feeds/:id/items", s.feedItems)
	form("/feeds/:id/edit", s.editFeed)
	post("/feeds/:id/sync", s.syncFeed)
	post("/feeds/:id/resubscribe", s.resubscribe)
	post("/sync", s.syncMany)

	get("/accounts", s.accounts)
	form("/new/account", s.newAccount)
	form("/accounts/:id", s.editAccount)
	post("/accounts/:id/test", s.testAccount)
	post("/accounts/:id/resume", s.resumeAccount)

	get("/automations", s.automations)
	form(wizardPath, s.wizard)
	form("/automations/:id", s.editAutomation)

	get("/outputs", s.outputs)
	form("/new/output", s.newOutput)
	get("/outputs/:id", s.output)
	form("/outputs/:id/edit", s.editOutput)
	form("/outputs/:id/override", s.override)
	post("/outputs/:id/pick", s.pick)

	for _, kind := range []catalog.Kind{catalog.KindFeeds, catalog.KindAccounts, catalog.KindAutomations} {
		post("/"+string(kind)+"/:id/switch", s.switchEntry(kind))
	}
	for _, kind := range catalog.Listed {
		post("/"+string(kind)+"/:id/remove", s.removeEntry(kind))
	}

	get("/posts", s.posts)
	get("/trash", s.trash)
	get("/journal", s.journal)
	post("/posts/:id/retry", s.retry)
	post("/posts/:id/discard", s.discard)
}
