package web

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/catalog"
)

var nameField = field{Name: "id", Label: "Name", Required: true, Help: "Lower-case letters, digits, - and _. It cannot be changed later."}

func refOf(c echo.Context, kind catalog.Kind) catalog.Ref {
	return catalog.Ref{Kind: kind, ID: c.Param("id")}
}

func pathOf(ref catalog.Ref) string { return "/" + string(ref.Kind) + "/" + ref.ID }

func (s site) list(c echo.Context, kind catalog.Kind) admin.Page[map[string]any] {
	return s.List(c.Request().Context(), kind, admin.ListQuery{After: c.QueryParam("after"), Limit: pageSize})
}

// saved reports whether the request was to save the form, and it now is.
func (s site) saved(c echo.Context, ref catalog.Ref, f *form) bool {
	if !saving(c) || f.Problem != nil {
		return false
	}
	_, f.Problem = s.Put(c.Request().Context(), ref, f.edited(), false)
	return f.Problem == nil
}

// created is saved for a new entry, which the form names.
func (s site) created(c echo.Context, kind catalog.Kind, f *form) (catalog.Ref, bool) {
	if !saving(c) || f.Problem != nil {
		return catalog.Ref{}, false
	}
	fields := f.edited()
	id, _ := fields["id"].(string)
	ref := catalog.Ref{Kind: kind, ID: id}
	f.Problem = s.Create(c.Request().Context(), ref, fields)
	return ref, f.Problem == nil
}

func (s site) switchEntry(kind catalog.Kind) echo.HandlerFunc {
	states := map[bool]string{true: "enabled", false: "disabled"}
	if kind == catalog.KindFeeds {
		states = map[bool]string{true: "resumed", false: "paused"}
	}
	return func(c echo.Context) error {
		ref, on := refOf(c, kind), c.FormValue("to") == "on"
		return back(c, fmt.Sprintf("%s is %s", ref, states[on]), s.Switch(c.Request().Context(), ref, on))
	}
}

func (s site) removeEntry(kind catalog.Kind) echo.HandlerFunc {
	return func(c echo.Context) error {
		ref := refOf(c, kind)
		if err := s.Catalog.Delete(c.Request().Context(), ref); err != nil {
			return back(c, "", err)
		}
		return redirect(c, "/"+string(kind), "removed "+ref.String(), nil)
	}
}
