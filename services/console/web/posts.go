package web

import (
	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/shared/calls"
)

func (s site) posts(c echo.Context) error {
	return s.listPosts(c, "posts", api.PostQuery(c, pageSize))
}

func (s site) trash(c echo.Context) error {
	q := api.PostQuery(c, pageSize)
	q.State = calls.Trashed
	return s.listPosts(c, "trash", q)
}

func (s site) listPosts(c echo.Context, page string, q calls.PostQuery) error {
	posts, err := s.Posts(c.Request().Context(), q)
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
	entries, err := s.Journal(c.Request().Context(), api.JournalQuery(c, pageSize))
	if err != nil {
		return err
	}
	return render(c, "journal", data{"Page": entries})
}
