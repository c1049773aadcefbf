package web

import (
	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/catalog"
)

func (s site) automations(c echo.Context) error {
	return render(c, "automations", data{"Page": s.list(c, catalog.KindAutomations)})
}

func (s site) editAutomation(c echo.Context) error {
	ref := refOf(c, catalog.KindAutomations)
	entry, err := s.Fields(ref)
	if err != nil {
		return err
	}
	if entry["events"] == nil {
		entry["events"] = allEvents
	}
	sections := []section{
		{Title: "Source", Fields: append(sourceFields[:2:2], eventFields...)},
		{Title: "Post", Fields: []field{filterField, s.accountsField(), templateField}},
		limitsSection, triggerSection,
	}
	if entry["import"] != nil {
		imported := field{Name: "import", Label: "Imported when it was created", Control: fixed}
		sections[0].Fields = append(sections[0].Fields, imported)
	}
	f := newForm(c, entry, sections...)
	if s.saved(c, ref, f) {
		return redirect(c, "/automations", "saved "+ref.String(), nil)
	}
	d := data{"Form": f, "Entry": entry}
	// The preview fetches the feed, which the form does not wait for.
	if c.FormValue("go") == "preview" {
		d["Preview"] = s.preview(c, f.edited(), true)
	}
	return render(c, "automation", d)
}
