package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/catalog"
)

func refOf(c echo.Context, kind catalog.Kind) catalog.Ref {
	return catalog.Ref{Kind: kind, ID: c.Param("id")}
}

func (h api) list(kind catalog.Kind) echo.HandlerFunc {
	return paged(func(c echo.Context, limit int) (any, error) {
		q := FeedQuery(c, limit)
		if kind == catalog.KindFeeds {
			return h.ListFeeds(c.Request().Context(), q)
		}
		return h.List(c.Request().Context(), kind, q.ListQuery), nil
	})
}

func (h api) show(kind catalog.Kind) echo.HandlerFunc {
	return answer(func(c echo.Context) (any, error) { return h.Show(c.Request().Context(), refOf(c, kind)) })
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
		created, err := h.Put(c.Request().Context(), refOf(c, kind), fields, check)
		if err != nil {
			return err
		}
		shown, err := h.Show(c.Request().Context(), refOf(c, kind))
		if err != nil {
			return err
		}
		return saved(c, created, shown)
	}
}

func (h api) delete(kind catalog.Kind) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := h.Catalog.Delete(c.Request().Context(), refOf(c, kind)); err != nil {
			return err
		}
		return c.NoContent(http.StatusNoContent)
	}
}

// showAfter acts on an entry, and answers with the entry as it then is.
func (h api) showAfter(kind catalog.Kind, act func(ctx context.Context, id string) error) echo.HandlerFunc {
	return answer(func(c echo.Context) (any, error) {
		if err := act(c.Request().Context(), c.Param("id")); err != nil {
			return nil, err
		}
		return h.Show(c.Request().Context(), refOf(c, kind))
	})
}

func (h api) switchTo(kind catalog.Kind, on bool) echo.HandlerFunc {
	return h.showAfter(kind, func(ctx context.Context, id string) error { return h.Switch(ctx, catalog.Ref{Kind: kind, ID: id}, on) })
}

func saved(c echo.Context, created bool, shown map[string]any) error {
	if created {
		return c.JSON(http.StatusCreated, shown)
	}
	return c.JSON(http.StatusOK, shown)
}
