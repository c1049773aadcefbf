package feed

import (
	"slices"
	"testing"
)

func TestPageHubs(t *testing.T) {
	for name, c := range map[string]struct {
		page, self string
		hubs       []string
	}{
		"websub.rocks 101: tags in the head": {
			page: `<!doctype html><html><head><title>A <b> title</title><link rel="hub" href="/hub"><link rel="Self canonical" href="https://example.org/topic"/></head>`,
			hubs: []string{"https://example.org/hub"}, self: "https://example.org/topic",
		},
		"a base":                  {page: `<base href="https://cdn.example/a/"><link rel=hub href=hub>`, hubs: []string{"https://cdn.example/a/hub"}},
		"planted in the body":     {page: `<head></head><body><link rel="hub" href="https://visitor.example/">`},
		"in a body without a tag": {page: `<title>Notes</title><p>A comment: <link rel="hub" href="https://visitor.example/">`},
	} {
		hubs, self := PageHubs([]byte(c.page), Source{URL: "https://example.org/page"})
		if !slices.Equal(hubs, c.hubs) || self != c.self {
			t.Errorf("%s: got %q and %q, want %q and %q", name, hubs, self, c.hubs, c.self)
		}
	}
}
