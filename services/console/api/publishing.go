package api

import (
	"errors"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

func (h api) accountTypes(echo.Context) (any, error) {
	return admin.Page[catalog.AccountType]{Items: h.Catalog.AccountTypes()}, nil
}

// testAccount answers 200 whatever the network says, since the test itself has run.
func (h api) testAccount(c echo.Context) (any, error) {
	who, err := h.TestAccount(c.Request().Context(), c.Param("id"))
	if refusal, refused := errors.AsType[*bus.RefusalError](err); refused && !refusal.NotFound {
		return AccountTest{Error: refusal.Reason}, nil
	}
	return AccountTest{OK: true, Identity: who}, err
}

func (h api) preview(c echo.Context, limit int) (any, error) {
	items, err := h.Preview(c.Request().Context(), c.Param("id"), c.QueryParam("feed"), limit)
	return admin.Page[admin.PreviewItem]{Items: items}, err
}

func (h api) previewDraft(c echo.Context, limit int) (any, error) {
	fields, err := readObject(c)
	if err != nil {
		return nil, err
	}
	items, err := h.PreviewDraft(c.Request().Context(), fields, c.QueryParam("feed"), limit)
	return admin.Page[admin.PreviewItem]{Items: items}, err
}

func (h api) outputItems(c echo.Context, limit int) (any, error) {
	chosen, err := flag(c, "chosen", false)
	if err != nil {
		return nil, err
	}
	return h.OutputItems(c.Request().Context(), calls.OutputItemQuery{
		OutputRequest: calls.OutputRequest{ID: c.Param("id")},
		Feed:          c.QueryParam("feed"), Search: c.QueryParam("q"), ChosenOnly: chosen, After: c.QueryParam("after"), Limit: limit,
	})
}

func (h api) journal(c echo.Context, limit int) (any, error) {
	return h.Journal(c.Request().Context(), JournalQuery(c, limit))
}

func (h api) posts(c echo.Context, limit int) (any, error) {
	return h.Posts(c.Request().Context(), PostQuery(c, limit))
}

func (h api) retry(c echo.Context) (any, error) {
	return h.Retry(c.Request().Context(), c.Param("id"))
}

func (h api) discard(c echo.Context) (any, error) {
	return h.Discard(c.Request().Context(), c.Param("id"))
}
