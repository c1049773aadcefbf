package catalog_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/catalog"
)

var testRules = catalog.Rules{
	AccountTypes: []catalog.AccountType{{Type: "chat", Fields: []catalog.AccountField{
		{Name: "url", Required: true}, {Name: "token", Secret: true}, {Name: "room"},
	}}},
	CheckAccount:  func(*catalog.Account) error { return nil },
	CheckTemplate: func(string) error { return nil },
}

func read(text string) (*catalog.File, error) {
	env := map[string]string{"TOKEN": "a: #b\n", "EMPTY": ""}
	return catalog.ReadFile("f.yaml", []byte(text), func(name string) (string, bool) {
		value, set := env[name]
		return value, set
	}, testRules)
}

func mustRead(t *testing.T, text string) *catalog.File {
	t.Helper()
	file, err := read(text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestValuesStayAsTheyWereTyped(t *testing.T) {
	const text = `x-login: &login {username: 007, password: 1e3}
feeds:
  - &first {id: 2024, url: " https://a.example/feed ", auth: *login, allow_http: Yes, every: 1h30m}
  - {<<: *first, id: no, paused: off}
  - {id: typed, url: "https://me:p%40ss@a.example/"}
accounts:
  - id: chat
    type: chat
    url: https://chat.example/$${TOKEN}${EMPTY}
    token: ${TOKEN}
    room: -1001234567890123456789
automations:
  - {id: a, feeds: 2024, accounts: chat, max_age: 0, max_per_check: 010}
`
	const want = `[{"id":"2024","url":"https://a.example/feed","auth":{"username":"007","password":"1e3"},"allow_http":true,"every":"1h30m"},` +
		`{"id":"no","url":"https://a.example/feed","auth":{"username":"007","password":"1e3"},"allow_http":true,"every":"1h30m"},` +
		`{"id":"typed","url":"https://a.example/","auth":{"username":"me","password":"p@ss"}},` +
		`{"id":"chat","room":"-1001234567890123456789","token":"a: #b","type":"chat","url":"https://chat.example/${TOKEN}"},` +
		`{"id":"a","feeds":["2024"],"accounts":["chat"],"max_per_check":10,"max_age":"0s"}]`
	for name, saved := range map[string]string{
		"clean":   text,
		"Windows": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"marked":  "---\n" + text + "---\n# nothing more\n",
	} {
		if got, _ := json.Marshal(mustRead(t, saved).Entries); string(got) != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	const feed = "feeds:\n  - id: a\n    url: https://a.example\n"
	const account = "accounts: [{id: c, type: chat, url: x}]\n"
	for text, want := range map[string]string{
		"shedule: {}":                              "line 1: shedule: unknown key",
		"schedule:\n  mode: auto\n  min: 15\n":     `line 3: schedule.min: "15" is not a duration`,
		"schedule: {min: 2h, max: 1h}":             "schedule.max: 1h is shorter",
		"network:\n  hosts:\n    a.b: {spacng: 1}": "line 3: network.hosts.a.b.spacng: unknown key",
		"network: {allow: [10.0.0.0/33]}":          "network.allow",
		"feeds: {id: a}":                           "needs a list",
		"feeds: [https://a.example]":               "needs keys",
		"- a":                                      "line 1: expected keys",
		"feeds:\n\t- id: a":                        "line 2: indent with spaces",
		"```yaml\n" + feed + "```":                 "line 1: remove the ```",
		feed + "  -\u00a0id: b":                    "line 4: there is a no-break space",
		feed + feed:                                "line 4: feeds is already given on line 1",
		feed + "---\n" + feed:                      "line 4: a second document",
		feed + "    url: https://b.example":        `"url" already defined`,
		feed + "    auth:\n      pasword: x":       "line 5: auth.pasword: unknown key",
		feed + "    auth: secret":                  "line 4: auth: needs keys and values",
		feed + "    paused: maybe":                 "line 4: paused:",
		feed + "    every: often":                  "line 4: every:",
		feed + "    headers: {a: \"${TOKEN}\"}":    "line 4: headers.a: has a line break",
		feed + "    project: ${UNSET}":             "line 4: the environment variable UNSET is not set",
		feed + "  - {id: a, url: https://b.b}":     `line 4: feed "a" is already defined on line 2`,
		feed + "  - {id: b, url: b.example}":       "line 4: url: the URL must start with https://",

		"accounts: [{id: c, type: irc}]":                                          "type: \"irc\" is not one of chat",
		"accounts: [{id: c, type: chat}]":                                         "url: is required",
		account + "automations: [{id: a, accounts: [c]}]":                         "line 2: feeds: name feeds or projects",
		account + "automations: [{id: a, feeds: [b], accounts: [c]}]":             `there is no feed "b"`,
		account + "automations:\n- id: a\n  template: {{.title}}":                 "line 4: put text that starts with {{ in quotes",
		account + "automations: [{id: a, projects: p, accounts: c, filter: url}]": "filter: expected bool",
		account + "automations: [{id: a, projects: p, accounts: c, when: {}}]":    "when: needs after or before",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", text, err, want)
		}
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "250ms": time.Second / 4, "1h30m": 90 * time.Minute, "1.5d": 36 * time.Hour, "2w": 14 * catalog.Day, "1 d 2 h": 26 * time.Hour,
	} {
		got, err := catalog.ParseDuration(text)
		again, _ := catalog.ParseDuration(got.String())
		if err != nil || got.D() != want || again != got {
			t.Errorf("ParseDuration(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "5", "-1h", "1M", "1mo", "1,5h", "99999999w"} {
		if _, err := catalog.ParseDuration(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzReadFile(f *testing.F) {
	f.Add("schedule: {min: 1m}\nfeeds: [&a {id: a, url: 'https://a.example'}, {<<: *a, id: b}]")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := read(text); err != nil && !strings.HasPrefix(err.Error(), "f.yaml: ") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
