package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/shared/catalog"
)

// form edits an entry. Keys that it has no field for are kept as they are.
type form struct {
	Sections []section
	Values   url.Values
	Problem  error
	ReadOnly bool

	entry map[string]any
}

// newForm holds what was posted, or else the entry.
func newForm(c echo.Context, entry map[string]any, sections ...section) *form {
	f := &form{Sections: sections, Values: url.Values{}, ReadOnly: entry["source"] == "file", entry: entry}
	posted := c.Request().Method == http.MethodPost && !f.ReadOnly
	if posted {
		f.Problem = c.Request().ParseForm()
		f.Values = c.Request().PostForm
	}
	for _, field := range f.fields() {
		if !posted || field.Control == fixed {
			f.Values[field.Name] = field.show(valueAt(entry, field.Name))
		}
	}
	return f
}

// saving reports whether a form was sent to be saved, and not just previewed.
func saving(c echo.Context) bool {
	return c.Request().Method == http.MethodPost && c.FormValue("go") != "preview"
}

func (f *form) fields() (all []field) {
	for _, s := range f.Sections {
		all = append(all, s.Fields...)
	}
	return all
}

// edited returns the entry with the form's values.
func (f *form) edited() map[string]any {
	for _, field := range f.fields() {
		if field.Control != fixed {
			setValue(f.entry, field.Name, field.read(f.Values[field.Name]))
		}
	}
	for _, name := range f.Values["forget"] {
		if f.entry[name] = ""; name == "auth" || name == "headers" {
			f.entry[name] = map[string]any{}
		}
	}
	return f.entry
}

func (f *form) savedSecrets() []string { return field{}.show(f.entry["secrets"]) }

// Secrets names the secrets that are saved, and can be forgotten.
func (f *form) Secrets() (names []string) {
	for _, name := range f.savedSecrets() {
		// An output's key gives way only to public.
		if name != "key" && !slices.ContainsFunc(f.fields(), func(field field) bool { return field.Name == name && field.Required }) {
			names = append(names, name)
		}
	}
	return names
}

func (f *form) problemOf(field field) string {
	wrong, ok := errors.AsType[*catalog.FieldError](f.Problem)
	if !ok || wrong.Field != field.Name && !strings.HasPrefix(wrong.Field, field.Name+".") {
		return ""
	}
	// Some problems continue the field's name, as in "is required".
	if verb, _, _ := strings.Cut(wrong.Problem, " "); slices.Contains([]string{"is", "has", "must", "cannot", "needs", "takes", "may", "does", "applies"}, verb) {
		return sentence("this " + wrong.Problem)
	}
	return sentence(wrong.Problem)
}

// GeneralProblem describes a problem that belongs to none of the fields.
func (f *form) GeneralProblem() string {
	if f.Problem == nil || slices.ContainsFunc(f.fields(), func(field field) bool { return f.problemOf(field) != "" }) {
		return ""
	}
	return sentence(api.ProblemOf(f.Problem).Detail)
}

// input is a field as it is drawn.
type input struct {
	field
	Value   string
	Problem string
	Saved   bool // It is a secret that has a value.

	values []string
}

// Has reports whether an option is chosen.
func (in input) Has(value string) bool { return slices.Contains(in.values, value) }

// Inputs returns a section's fields with their values.
func (f *form) Inputs(s section) []input {
	secrets := f.savedSecrets()
	inputs := make([]input, len(s.Fields))
	for i, field := range s.Fields {
		in := input{field: field, Value: f.Values.Get(field.Name), Problem: f.problemOf(field), values: f.Values[field.Name]}
		group, _, _ := strings.Cut(field.Name, ".")
		in.Saved = slices.Contains(secrets, field.Name) || field.Control == secretLine && slices.Contains(secrets, group)
		// The API takes values that a list does not offer.
		if field.Control == choice && in.Value != "" && !slices.ContainsFunc(in.Options, func(o option) bool { return o.Value == in.Value }) {
			in.Options = append(slices.Clip(in.Options), option{Value: in.Value, Label: in.Value})
		}
		inputs[i] = in
	}
	return inputs
}

// Unfolded reports whether a folded section has something to show.
func (f *form) Unfolded(s section) bool {
	return slices.ContainsFunc(f.Inputs(s), func(in input) bool { return in.Value != "" || in.Problem != "" || in.Saved })
}
