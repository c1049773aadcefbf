package web

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/catalog"
)

func (s site) accounts(c echo.Context) error {
	return render(c, "accounts", data{"Page": s.list(c, catalog.KindAccounts), "Types": s.Catalog.AccountTypes(), "Names": s.networkNames()})
}

func (s site) networkNames() map[string]string {
	names := map[string]string{}
	for _, t := range s.Catalog.AccountTypes() {
		names[t.Type] = t.Name
	}
	return names
}

func (s site) accountType(name any) (catalog.AccountType, error) {
	types := s.Catalog.AccountTypes()
	i := slices.IndexFunc(types, func(t catalog.AccountType) bool { return t.Type == name })
	if i < 0 {
		return catalog.AccountType{}, fmt.Errorf("account type %q %w", name, catalog.ErrNotFound)
	}
	return types[i], nil
}

func (s site) newAccount(c echo.Context) error {
	if c.QueryParam("type") == "" {
		return render(c, "account-types", data{"Types": s.Catalog.AccountTypes()})
	}
	network, err := s.accountType(c.QueryParam("type"))
	if err != nil {
		return err
	}
	entry := map[string]any{"type": network.Type, "id": s.FreeID(catalog.KindAccounts, network.Type)}
	f := newForm(c, entry, accountSections(network, nameField)...)
	if ref, ok := s.created(c, catalog.KindAccounts, f); ok {
		return s.testAndContinue(c, ref)
	}
	return render(c, "account", data{"Form": f, "Network": network, "Cancel": afterAccount(c, "")})
}

func (s site) editAccount(c echo.Context) error {
	ref := refOf(c, catalog.KindAccounts)
	entry, err := s.Show(c.Request().Context(), ref)
	if err != nil {
		return err
	}
	network, err := s.accountType(entry["type"])
	if err != nil {
		return err
	}
	f := newForm(c, entry, accountSections(network)...)
	if s.saved(c, ref, f) {
		return s.testAndContinue(c, ref)
	}
	return render(c, "account", data{"Form": f, "Network": network, "Entry": entry, "Cancel": afterAccount(c, "")})
}

// testAndContinue keeps the operator on a saved account's form until its credentials work.
func (s site) testAndContinue(c echo.Context, ref catalog.Ref) error {
	who, err := s.TestAccount(c.Request().Context(), ref.ID)
	if err != nil {
		stay := url.URL{Path: pathOf(ref), RawQuery: c.QueryString()}
		return redirect(c, stay.String(), "", fmt.Errorf("saved %s, but its test failed: %s", ref, err.Error()))
	}
	return redirect(c, afterAccount(c, ref.ID), fmt.Sprintf("saved %s, and it works: %s", ref, who), nil)
}

// afterAccount returns to the wizard, if that is where the operator came from, with an account chosen.
func afterAccount(c echo.Context, chosen string) string {
	draft, _ := url.ParseQuery(c.QueryParam("draft"))
	if len(draft) == 0 {
		return "/accounts"
	}
	if chosen != "" {
		draft.Add("accounts", chosen)
	}
	return wizardPath + "?" + draft.Encode()
}

func (s site) testAccount(c echo.Context) error {
	ref := refOf(c, catalog.KindAccounts)
	who, err := s.TestAccount(c.Request().Context(), ref.ID)
	if err != nil {
		err = fmt.Errorf("%s failed its test: %s", ref, err.Error())
	}
	return back(c, fmt.Sprintf("%s works: %s", ref, who), err)
}

func (s site) resumeAccount(c echo.Context) error {
	return back(c, "trying its waiting posts again", s.ResumeAccount(c.Request().Context(), c.Param("id")))
}

var settingLabels = map[string]string{"url": "Address", "avatar_url": "Avatar’s address"}

// accountSections shows what a network needs, with its credentials, and folds the rest away.
func accountSections(network catalog.AccountType, first ...field) []section {
	main, more := section{Fields: first}, section{Title: "More settings", Folded: true}
	// A network with several ways to sign in requires none of their settings.
	required := func(setting catalog.AccountField) bool { return setting.Required }
	noneRequired := !slices.ContainsFunc(network.Fields, required)
	for _, setting := range network.Fields {
		f := field{
			Name: setting.Name, Label: cmp.Or(settingLabels[setting.Name], capital(strings.ReplaceAll(setting.Name, "_", " "))),
			Help: setting.Help, Required: setting.Required,
		}
		switch {
		case setting.Secret:
			f.Control = secretLine
		case setting.Name == "body":
			f.Control = area
		}
		if setting.Required || setting.Secret || noneRequired || setting.Name == "user" {
			main.Fields = append(main.Fields, f)
		} else {
			more.Fields = append(more.Fields, f)
		}
	}
	more.Fields = append(more.Fields, field{Name: "spacing", Label: "Time between posts", Help: "Such as 5m"}, headersField)
	return []section{main, more}
}
