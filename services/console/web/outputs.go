package web

import (
	"errors"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

func (s site) outputs(c echo.Context) error {
	return render(c, "outputs", data{"Page": s.list(c, catalog.KindOutputs)})
}

func (s site) newOutput(c echo.Context) error {
	f := newForm(c, map[string]any{}, outputSections(nameField)...)
	if ref, ok := s.created(c, catalog.KindOutputs, f); ok {
		return redirect(c, pathOf(ref), "created "+ref.String(), nil)
	}
	return render(c, "output-edit", data{"Form": f})
}

func (s site) editOutput(c echo.Context) error {
	ref := refOf(c, catalog.KindOutputs)
	entry, err := s.Fields(ref)
	if err != nil {
		return err
	}
	f := newForm(c, entry, outputSections()...)
	if s.saved(c, ref, f) {
		return redirect(c, pathOf(ref), "saved "+ref.String(), nil)
	}
	return render(c, "output-edit", data{"Form": f, "Entry": entry})
}

func (s site) output(c echo.Context) error {
	ctx, ref := c.Request().Context(), refOf(c, catalog.KindOutputs)
	entry, err := s.Show(ctx, ref)
	if err != nil {
		return err
	}
	items, err := s.OutputItems(ctx, calls.OutputItemQuery{
		OutputRequest: calls.OutputRequest{ID: ref.ID},
		Search:        c.QueryParam("q"), ChosenOnly: c.QueryParam("chosen") != "", After: c.QueryParam("after"), Limit: pageSize,
	})
	return render(c, "output", data{"Entry": entry, "Page": items, "Error": err})
}

func (s site) namedItem(c echo.Context) (admin.NamedItem, error) {
	return s.ItemOf(c.Request().Context(), c.Param("id"), catalog.Pick{Feed: c.QueryParam("feed"), Item: c.QueryParam("item")})
}

func (s site) pick(c echo.Context) error {
	in, text := c.FormValue("to") == "in", "took the item out"
	if in {
		text = "picked the item"
	}
	item, err := s.namedItem(c)
	if err == nil {
		err = s.Pick(c.Request().Context(), c.Param("id"), item, in)
	}
	return back(c, text, err)
}

func (s site) override(c echo.Context) error {
	ref := refOf(c, catalog.KindOutputs)
	entry, err := s.Fields(ref)
	if err != nil {
		return err
	}
	item, err := s.namedItem(c)
	if err != nil {
		return err
	}
	fields := map[string]any{}
	overrides, _ := entry["overrides"].([]any)
	if i := slices.IndexFunc(overrides, item.NamedBy); i >= 0 {
		fields = overrides[i].(map[string]any)
		delete(fields, "feed")
		delete(fields, "item")
	}
	f := newForm(c, fields, overrideSection)
	f.ReadOnly = entry["source"] == "file"
	if saving(c) && f.Problem == nil {
		if f.Problem = s.Override(c.Request().Context(), ref.ID, item, f.edited()); f.Problem == nil {
			return redirect(c, pathOf(ref), "saved the override", nil)
		}
		if wrong, ok := errors.AsType[*catalog.FieldError](f.Problem); ok && strings.HasPrefix(wrong.Field, "overrides.") {
			wrong.Field = wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		}
	}
	return render(c, "output-override", data{"Form": f, "Entry": entry})
}
