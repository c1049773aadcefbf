package catalog_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/bus/bustest"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/secret"
)

func open(t *testing.T, b *bus.Bus) *catalog.Catalog {
	t.Helper()
	c, err := catalog.Open(t.Context(), b, secret.NewKey("key"), testRules)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func put(t *testing.T, c *catalog.Catalog, kind catalog.Kind, id, body string) error {
	t.Helper()
	var fields map[string]any
	if err := json.Unmarshal([]byte(body), &fields); err != nil {
		t.Fatal(err)
	}
	entry, err := catalog.DecodeRequest(catalog.Ref{Kind: kind, ID: id}, fields)
	if err != nil {
		return err
	}
	return c.Save(t.Context(), entry)
}

func TestReconcileChangesOnlyWhatDiffers(t *testing.T) {
	b := bustest.New(t, 1)
	c := open(t, b)
	reconcile := func(text string) error { return c.Reconcile(t.Context(), mustRead(t, text)) }
	text := "network: {spacing: 0}\nfeeds:\n"
	for i := range 2500 {
		text += fmt.Sprintf("- {id: f%d, url: 'https://a.example/%d'}\n", i, i)
	}
	if err := errors.Join(put(t, c, catalog.KindFeeds, "api", `{"url": "https://b.example"}`), reconcile(text)); err != nil {
		t.Fatal(err)
	}
	revision := c.Revision()
	if err := reconcile(text); err != nil || c.Revision() != revision {
		t.Errorf("the same file again: %v, revision %d to %d", err, revision, c.Revision())
	}
	if err := reconcile("feeds:\n- id: f0\n  url: https://moved.example"); err == nil || !strings.Contains(err.Error(), "line 2: url: is fixed") || c.Revision() != revision {
		t.Errorf("a changed URL: %v", err)
	}
	if err := put(t, c, catalog.KindFeeds, "f0", `{"paused": true}`); !errors.Is(err, catalog.ErrReadOnly) {
		t.Errorf("changing an entry of the file: %v", err)
	}
	if err := reconcile("feeds: [{id: f0, url: 'https://a.example/0', project: p}]"); err != nil {
		t.Fatal(err)
	}
	other := open(t, b)
	if _, spacing := other.Settings().LimitsOf("a.example"); other.Count(catalog.KindFeeds) != 2 || other.Feed("f0").Project != "p" || spacing == 0 {
		t.Errorf("another process sees %d feeds, %+v and a spacing of %v", other.Count(catalog.KindFeeds), other.Feed("f0"), spacing)
	}
	if _, err := catalog.Open(t.Context(), b, secret.NewKey("another"), testRules); !errors.Is(err, secret.ErrWrongKey) {
		t.Errorf("another key: %v", err)
	}
}

func TestASecretIsKeptOnlyForItsOwnServer(t *testing.T) {
	c := open(t, bustest.New(t, 1))
	for _, step := range []struct{ body, token string }{
		{`{"type": "chat", "url": "https://chat.example/a", "token": "hush"}`, "hush"},
		{`{"type": "chat", "url": "https://chat.example/b", "room": 5}`, "hush"},
		{`{"type": "chat", "url": "https://chat.example/b", "token": ""}`, ""},
		{`{"type": "chat", "url": "https://chat.example/?key=hush", "token": "hush"}`, "hush"},
		{`{"type": "chat", "url": "https://chat.example/hush/3f2b8c1e-7a4d-4e0b-9c55-1d2e3f4a5b6c"}`, "hush"},
		{`{"type": "chat", "url": "https://elsewhere.example/"}`, ""},
	} {
		if err := put(t, c, catalog.KindAccounts, "c", step.body); err != nil {
			t.Fatal(err)
		}
		if got, shown := c.Account("c").Settings["token"], fmt.Sprint(c.Show(c.Account("c"))); got != step.token || strings.Contains(shown, "hush") {
			t.Errorf("after %s: token %q, shown as %s", step.body, got, shown)
		}
	}
}

func TestAnImportIsReadOnly(t *testing.T) {
	c := open(t, bustest.New(t, 1))
	automation := func(window string) error {
		return put(t, c, catalog.KindAutomations, "a", `{"feeds": ["*"], "accounts": ["c"], "import": "`+window+`"}`)
	}
	if err := errors.Join(put(t, c, catalog.KindAccounts, "c", `{"type": "chat", "url": "x"}`), automation("7d")); err != nil {
		t.Fatal(err)
	}
	need := c.Automation("a").Need()
	if err := automation("1w"); err != nil || c.Automation("a").Need() != need {
		t.Errorf("saving it again: %v, and its need went from %s to %s", err, need, c.Automation("a").Need())
	}
	err := errors.Join(put(t, c, catalog.KindAccounts, "late", `{"type": "chat", "url": "x"}`),
		put(t, c, catalog.KindAutomations, "a", `{"feeds": ["*"], "accounts": ["c", "late"], "import": "7d"}`))
	if a := c.Automation("a"); err != nil || !a.ImportsTo("c") || a.ImportsTo("late") {
		t.Errorf("after adding an account: %v, importing to %v", err, a.Imported)
	}
	if automation("30d") == nil {
		t.Error("the window was widened")
	}
}
