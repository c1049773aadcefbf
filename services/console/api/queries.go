package api

import (
	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/journal"
)

// FeedQuery reads a search for feeds from a request's query.
func FeedQuery(c echo.Context, limit int) admin.FeedQuery {
	return admin.FeedQuery{
		ListQuery: admin.ListQuery{Project: c.QueryParam("project"), Search: c.QueryParam("q"), After: c.QueryParam("after"), Limit: limit},
		Health:    calls.Health(c.QueryParam("health")),
	}
}

// JournalQuery reads a search of the journal from a request's query.
func JournalQuery(c echo.Context, limit int) journal.Query {
	return journal.Query{
		Feed: c.QueryParam("feed"), Item: c.QueryParam("item"), Automation: c.QueryParam("automation"), Account: c.QueryParam("account"),
		Outcome: c.QueryParam("outcome"), After: c.QueryParam("after"), Limit: limit,
	}
}

// PostQuery reads a search for posts from a request's query.
func PostQuery(c echo.Context, limit int) calls.PostQuery {
	return calls.PostQuery{
		Feed: c.QueryParam("feed"), Item: c.QueryParam("item"), Automation: c.QueryParam("automation"), Account: c.QueryParam("account"),
		State: calls.PostState(c.QueryParam("state")), After: c.QueryParam("after"), Limit: limit,
	}
}
