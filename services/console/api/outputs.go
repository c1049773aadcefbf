package api

import (
	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/calls"
)

func (h api) outputItems(c echo.Context, limit int) (any, error) {
	chosen, err := flag(c, "chosen", false)
	if err != nil {
		return nil, err
	}
	return h.admin.OutputItems(c.Request().Context(), calls.OutputItemQuery{
		OutputRequest: calls.OutputRequest{ID: c.Param("id")},
		Feed:          c.QueryParam("feed"), Search: c.QueryParam("q"), ChosenOnly: chosen, After: c.QueryParam("after"), Limit: limit,
	})
}
