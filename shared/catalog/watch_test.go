package catalog

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestTheSettingsOfPagesAndSites(t *testing.T) {
	for fields, want := range map[string]string{
		`"kind": "site", "selector": "main, #a", "ignore": [".ad"], "exclude": ["*.txt"], "extensions": [".PDF"], "depth": 0`: "<nil>",

		`"selector": "main"`:                      "selector: is only for kind page or site",
		`"kind": "page", "depth": 0`:              "depth: is only for kind site",
		`"kind": "page", "updates": "content"`:    "updates: is only for kind feed",
		`"kind": "page", "ignore": ["p["]`:        `ignore: "p[" is not a CSS selector`,
		`"kind": "site", "include": ["docs/*"]`:   `include: "docs/*" must start with /`,
		`"kind": "site", "extensions": ["*.pdf"]`: "is not a file extension",
		`"kind": "site", "max_pages": -1`:         "max_pages: must be between",
	} {
		f := &Feed{ID: "a", URL: "https://example.org/"}
		if err := json.Unmarshal([]byte("{"+fields+"}"), f); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(f.validate(Rules{})); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", fields, got, want)
		}
	}
	if (&Feed{Kind: WatchFeed}).replaces(&Feed{}) != nil || (&Feed{Kind: WatchSite}).replaces(&Feed{Kind: WatchPage}) == nil {
		t.Error("the kind is not fixed, or cannot be spelt out")
	}
}
