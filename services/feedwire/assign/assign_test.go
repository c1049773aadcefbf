package assign

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/schema"
)

func editor(kind catalog.Kind) Editor {
	return Editor{Schema: schema.Entry(kind, nil), Input: func(string) ([]byte, error) { return []byte("typed\r\n"), nil }}
}

func TestApply(t *testing.T) {
	t.Setenv("SECRET", "from the environment")
	for _, c := range []struct {
		kind           catalog.Kind
		argument, want string
	}{
		{catalog.KindFeeds, "url=https://me@a.example/?a=b,c", `{"url":"https://me@a.example/?a=b,c"}`},
		{catalog.KindFeeds, "auth.password@-", `{"auth":{"password":"typed"}}`},
		{catalog.KindFeeds, "headers.X-Key@env:SECRET", `{"headers":{"X-Key":"from the environment"}}`},
		{catalog.KindFeeds, "auth=", `{"auth":{}}`},
		{catalog.KindFeeds, "depth=", `{}`},
		{catalog.KindAutomations, "feeds=a, b", `{"feeds":["a","b"]}`},
		{catalog.KindAutomations, "when=", `{}`},
		{catalog.KindAutomations, "import=", `{}`},
		{catalog.KindOutputs, "include:=[{feed: a, item: 007}]", `{"include":[{"feed":"a","item":"007"}]}`},
		{catalog.KindSettings, "network.hosts.a.example:8080.spacing=1s", `{"network":{"hosts":{"a.example:8080":{"spacing":"1s"}}}}`},
	} {
		fields := map[string]any{}
		err := editor(c.kind).Apply(fields, []string{c.argument})
		if got, _ := json.Marshal(fields); err != nil || string(got) != c.want {
			t.Errorf("%s gives %s, %v; want %s", c.argument, got, err, c.want)
		}
	}
}

func TestMistakesAreNamedAndNotQuoted(t *testing.T) {
	for argument, want := range map[string]string{
		"hunter2":                  "KEY=VALUE",
		"pasword=hunter2":          "pasword: unknown key",
		"auth:={bearer: *hunter2}": "in quotes",
		"auth=hunter2":             "keys of its own",
		"auth.bearer@env:NONE":     "gave no value",
	} {
		err := editor(catalog.KindFeeds).Apply(map[string]any{}, []string{argument})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives %v, want %q", argument, err, want)
		}
	}
}

func TestURLsAreNoAssignments(t *testing.T) {
	for _, name := range []string{"blog", "https://me@a.example/?a=b", "a.example/?feed=rss", "a.example?feed=rss", "social.example/@me.rss"} {
		if Is(name) {
			t.Errorf("%s is taken for an assignment", name)
		}
	}
}

func FuzzApply(f *testing.F) {
	f.Add("network.hosts.a.example.spacing=1s", "network:={allow: [a]}")
	e := editor(catalog.KindSettings)
	f.Fuzz(func(t *testing.T, first, second string) {
		if strings.Contains(first+second, "@") {
			t.Skip("it would read a file")
		}
		fields := map[string]any{}
		_ = e.Apply(fields, []string{first, second})
		for key := range fields {
			if e.Schema.Properties[key] == nil {
				t.Errorf("it set the unknown key %q", key)
			}
		}
	})
}
