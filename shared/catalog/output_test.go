package catalog_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/shared/bus/bustest"
	"github.com/feedwire/feedwire/shared/catalog"
)

func TestURLsThatCarryAToken(t *testing.T) {
	for path, want := range map[string]bool{
		"/feed.xml": false,
		"/2026/the-history-of-rome-in-100-objects/feed":            false,
		"/podcasts/TheWeeklyGardenersQuestionTime2026.xml":         false,
		"/feeds/videos.xml?channel_id=UC4a9Xb7Qw2LmZ81kPo3TtYg":    false,
		"/?feed=rss2&author=3&keyword=monkey":                      false,
		"/rss?auth=x":                                              true,
		"/rss?private_token=x":                                     true,
		"/rss?apiKey=x":                                            true,
		"/rss?u=9f86d081884c7d659a2f":                              true,
		"/private/3f2504e0-4f89-41d3-9a0c-0305e82c3301.rss":        true,
		"/members/kQzT-wYb_RnVxLp-GhJdSfUa/feed":                   true,
		"/feed/podcast/e3b0c44298fc1c149afbf4c8996fb92427ae41/all": true,
	} {
		f := &catalog.Feed{URL: "https://example.org" + path}
		if f.IsPrivate() != want {
			t.Errorf("%s: private is %v", path, !want)
		}
		if f.Private = new(!want); f.IsPrivate() == want {
			t.Errorf("%s: the setting does not decide", path)
		}
		if f.Auth = (&catalog.Auth{Bearer: "x"}); !f.IsPrivate() {
			t.Errorf("%s: it is public with a login", path)
		}
	}
}

func TestOutputFaultsNameTheirLine(t *testing.T) {
	const head = "feeds:\n- {id: a, url: 'https://a.example'}\n- {id: b, url: 'https://b.example', project: p, private: true}\noutputs:\n- id: o\n"
	for fields, want := range map[string]string{
		"  title: Nothing":                   "line 5: feeds: name feeds or projects",
		"  feeds: [a]\n  filter: titel == 1": "line 7: filter:",
		"  projects: [p]":                    `line 5: key: feed "b" is private`,
		"  feeds: ['*']":                     `line 5: key: feed "b" is private`,
		"  include: [{feed: b, item: x}]":    `line 5: key: feed "b" is private`,
		"  include: [{feed: c, item: x}]":    `line 6: include: there is no feed "c"`,
		"  feeds: [a]\n  image: cover.png":   "line 7: image:",
		"  feeds: [a]\n  overrides:\n  - {feed: a, item: x}\n  - {feed: a, item: y, published: soon}": "line 9: overrides.1.published:",
	} {
		if _, err := catalog.ReadFile("f", []byte(head+fields), nil, testRules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", fields, err, want)
		}
	}
}

func TestOutputNeedsAFeedAgainOnlyWhenItRejoins(t *testing.T) {
	c := open(t, bustest.New(t, 1))
	if err := errors.Join(put(t, c, catalog.KindFeeds, "a", `{"url": "https://a.example"}`), put(t, c, catalog.KindFeeds, "b", `{"url": "https://b.example"}`)); err != nil {
		t.Fatal(err)
	}
	needsAfter := func(output string) []string {
		if err := put(t, c, catalog.KindOutputs, "o", output); err != nil {
			t.Fatal(err)
		}
		return c.NeedsOf(c.Feed("a"))
	}
	first := needsAfter(`{"feeds": ["a"]}`)
	if edited := needsAfter(`{"feeds": ["a", "b"], "title": "New"}`); len(first) != 1 || !slices.Equal(edited, first) || !c.Tracked(c.Feed("a")) {
		t.Errorf("an edit turned %v into %v", first, edited)
	}
	if left := needsAfter(`{"feeds": ["b"]}`); len(left) > 0 || c.Tracked(c.Feed("a")) {
		t.Errorf("after leaving, the needs are %v", left)
	}
	if back := needsAfter(`{"include": [{"feed": "a", "item": "x"}]}`); len(back) != 1 || back[0] == first[0] {
		t.Errorf("after rejoining, the needs are %v, and were %v", back, first)
	}
}

func TestAnOutputsSourcesFollowItsProject(t *testing.T) {
	c := open(t, bustest.New(t, 1))
	if err := put(t, c, catalog.KindOutputs, "o", `{"projects": ["p"]}`); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct{ feed, project, want string }{{"b", "p", "b"}, {"a", "p", "a b"}, {"b", "other", "a"}} {
		err := put(t, c, catalog.KindFeeds, step.feed, `{"url": "https://a.example", "project": "`+step.project+`"}`)
		var ids []string
		for _, f := range c.SourcesOf(c.Output("o")) {
			ids = append(ids, f.ID)
		}
		if strings.Join(ids, " ") != step.want {
			t.Errorf("%+v: got %v, %v", step, ids, err)
		}
	}
}
