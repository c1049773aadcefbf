package web

import (
	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/journal"
)

func (s site) posts(c echo.Context) error {
	return s.listPosts(c, "posts", calls.PostState(c.QueryParam("state")))
}

func (s site) trash(c echo.Context) error { return s.listPosts(c, "trash", calls.Trashed) }

func (s site) listPosts(c echo.Context, page string, state calls.PostState) error {
	posts, err := s.Posts(c.Request().Context(), calls.PostQuery{
		State: state, Feed: c.QueryParam("feed"), Item: c.QueryParam("item"), Automation: c.QueryParam("automation"), Account: c.QueryParam("account"),
		After: c.QueryParam("after"), Limit: pageSize,
	})
	if err != nil {
		return err
	}
	return render(c, page, data{"Page": posts})
}

func (s site) retry(c echo.Context) error {
	_, err := s.Retry(c.Request().Context(), c.Param("id"))
	return back(c, "the post is being sent again", err)
}

func (s site) discard(c echo.Context) error {
	_, err := s.Discard(c.Request().Context(), c.Param("id"))
	return back(c, "discarded the post", err)
}

func (s site) journal(c echo.Context) error {
	entries, err := s.Journal(c.Request().Context(), journal.Query{
		Outcome: c.QueryParam("outcome"), Feed: c.QueryParam("feed"), Item: c.QueryParam("item"),
		Automation: c.QueryParam("automation"), Account: c.QueryParam("account"), After: c.QueryParam("after"), Limit: pageSize,
	})
	if err != nil {
		return err
	}
	return render(c, "journal", data{"Page": entries})
}
