package web

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/catalog"
)

const wizardPath = "/new/automation"

// The wizard's steps. The first saves the feed, so the draft holds no secret and can travel in the address.
const (
	sourceStep = iota
	selectionStep
	accountsStep
	templateStep
)

var stepNames = []string{"Source", "Selection", "Accounts", "Template"}

// wizard is a new automation on its way through the steps.
type wizard struct {
	site
	c     echo.Context
	step  int
	draft *form // Has the fields of every step.
	feed  *form // Has the new feed's, until there is one.
}

func (s site) wizard(c echo.Context) error {
	values, err := c.FormParams()
	if err != nil {
		return echo.NewHTTPError(http.StatusBadRequest, err.Error())
	}
	if !values.Has("step") {
		values["events"] = slices.Clone(allEvents)
	}
	w := &wizard{site: s, c: c, draft: &form{Values: values, entry: map[string]any{}, Sections: []section{
		sourceStep:    {Title: "What to post", Fields: append([]field{importField}, eventFields...)},
		selectionStep: {Fields: []field{filterField}},
		accountsStep:  {Fields: []field{s.accountsField()}},
		templateStep:  {Fields: []field{templateField, importField, nameField}},
		{Fields: sourceFields},
	}}}
	if values.Get("feeds")+values.Get("projects") == "" {
		w.feed = &form{Values: values, entry: map[string]any{}, Sections: newFeedSections()}
	} else {
		step, _ := strconv.Atoi(values.Get("step"))
		w.step = min(max(step, sourceStep), templateStep)
	}
	if saving(c) {
		return w.move()
	}
	return w.render()
}

func (w *wizard) move() error {
	if network := w.c.FormValue("add"); network != "" {
		return redirect(w.c, "/new/account?"+url.Values{"type": {network}, "draft": {w.queryFor(w.step)}}.Encode(), "", nil)
	}
	if w.c.FormValue("go") == "back" {
		return w.goTo(w.step-1, "")
	}
	text := ""
	switch values := w.draft.Values; w.step {
	case sourceStep:
		if w.feed == nil {
			break
		}
		var added *catalog.Feed
		if added, text = w.addFeed(w.c, w.feed); added == nil {
			return w.render()
		}
		values.Set("feeds", added.ID)
	case selectionStep:
		if wrong, ok := errors.AsType[*catalog.FieldError](w.preview(w.c, w.draft.edited(), false).Problem); ok && wrong.Field == filterField.Name {
			w.draft.Problem = wrong
		}
	case accountsStep:
		fields := maps.Clone(w.draft.edited())
		delete(fields, "id")
		delete(fields, "template")
		name := cmp.Or(values.Get("feeds"), values.Get("projects")) + " to " + values.Get("accounts")
		ref := catalog.Ref{Kind: catalog.KindAutomations, ID: w.FreeID(catalog.KindAutomations, name)}
		if w.draft.Problem = w.Vet(ref, fields); w.draft.Problem == nil {
			values.Set("id", cmp.Or(values.Get("id"), ref.ID))
		}
	case templateStep:
		if ref, ok := w.created(w.c, catalog.KindAutomations, w.draft); ok {
			return redirect(w.c, "/journal?automation="+ref.ID, ref.String()+" is running", nil)
		}
	}
	if w.draft.Problem == nil {
		return w.goTo(w.step+1, text)
	}
	w.turnToProblem()
	return w.render()
}

// turnToProblem shows the step that has the field which is wrong.
func (w *wizard) turnToProblem() {
	for step := w.step; step >= sourceStep; step-- {
		if slices.ContainsFunc(w.draft.Sections[step].Fields, func(f field) bool { return w.draft.problemOf(f) != "" }) {
			w.step = step
			return
		}
	}
}

func (w *wizard) goTo(step int, text string) error {
	return redirect(w.c, wizardPath+"?"+w.queryFor(step), text, nil)
}

func (w *wizard) queryFor(step int) string { return w.carried(step, nil).Encode() }

// carried returns a step's number and the draft, less the fields that are on the page.
func (w *wizard) carried(step int, shown []field) url.Values {
	values := url.Values{"step": {strconv.Itoa(step)}}
	for _, f := range w.draft.fields() {
		if w.draft.Values.Get(f.Name) != "" && !slices.ContainsFunc(shown, func(other field) bool { return other.Name == f.Name }) {
			values[f.Name] = w.draft.Values[f.Name]
		}
	}
	return values
}

func (w *wizard) render() error {
	page := &form{Sections: w.draft.Sections[w.step : w.step+1], Values: w.draft.Values, Problem: w.draft.Problem}
	d := data{"Form": page, "Step": w.step, "Steps": stepNames, "Types": w.Catalog.AccountTypes()}
	switch w.step {
	case sourceStep:
		source := []section{{Fields: sourceFields}}
		if w.feed != nil {
			source, page.Problem = w.feed.Sections, w.feed.Problem
		}
		page.Sections = slices.Concat(source[:1], page.Sections, source[1:])
		d["NewFeed"] = w.feed != nil
	case selectionStep, templateStep:
		d["Preview"] = w.preview(w.c, w.draft.edited(), w.step == templateStep)
	}
	d["Carried"] = w.carried(w.step, page.fields())
	return render(w.c, "wizard", d)
}
