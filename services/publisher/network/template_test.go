package network_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/services/publisher/network/prose"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

var full = feed.Item{
	Title: "Go 2 is out", URL: "https://example.org/go", Summary: "At last", Content: "<p>Read <b>all</b> &amp; more</p>",
	Authors: []string{"Ann", "Bo"}, Categories: []string{"go", "open source", "C++", "2026", "Go"},
	Enclosures: []feed.Enclosure{{URL: "https://example.org/1.mp3"}},
	Extensions: feed.Extensions{"ev": {"start": "2026-07-01T18:00:00Z", "sub-title": "Live"}},
	Published:  time.Date(2026, 3, 6, 9, 0, 0, 0, time.UTC),
}

func render(t *testing.T, text string, item feed.Item) (prose.Spans, error) {
	t.Helper()
	template, err := network.ParseTemplate(text)
	if err != nil {
		t.Fatal(err)
	}
	return template.Render(event.Make("1", event.Updated, time.Time{}, event.Data{Feed: event.Feed{Title: "Blog"}, Item: item}))
}

func expect(t *testing.T, item feed.Item, wants map[string]string) {
	t.Helper()
	for text, want := range wants {
		if spans, err := render(t, text, item); err != nil || spans.String() != want {
			t.Errorf("%s gave %q, %v; want %q", text, spans.String(), err, want)
		}
	}
}

func TestFieldsAndFunctions(t *testing.T) {
	expect(t, full, map[string]string{
		``: "",
		`{{.feed.title}} {{.event}} {{.authors}} {{.published}}`:                                 "Blog updated Ann, Bo 2026-03-06T09:00:00Z",
		`{{.content}} / {{plain .content}}`:                                                      "Read all & more / Read all & more",
		`{{.title | truncate 9}} {{.title | truncate 11}}`:                                       "Go 2 is… Go 2 is out",
		`{{join " & " .authors}} {{first .authors}}`:                                             "Ann & Bo Ann",
		`{{hashtags .categories}}`:                                                               "#go #OpenSource #C",
		`{{.published | date "2 Jan 2006"}}`:                                                     "6 Mar 2026",
		`{{.extensions.ev.start | zone "Europe/Paris" | date "15:04"}}`:                          "20:00",
		`{{(first .enclosures).url}} {{index .extensions "ev" "sub-title"}}`:                     "https://example.org/1.mp3 Live",
		`{{.title | replace "out" "in" | upper}} {{.image | default "-"}}`:                       "GO 2 IS IN -",
		`{{contains "go" .categories}} {{contains "open" .categories}} {{contains "is" .title}}`: "true false true",
		`{{range .authors}}{{.}}@{{$.feed.title}} {{end}}`:                                       "Ann@Blog Bo@Blog",
	})
}

func TestMissingValuesPrintNothing(t *testing.T) {
	wants := map[string]string{}
	for _, value := range []string{".published", ".published.Year", ".extensions.itunes.duration", "(first .enclosures).url", "(index .authors 3)"} {
		for _, pipe := range []string{"", `| printf "%s"`, "| print", "| urlquery", "| html", `| date "2006"`, "| truncate 5", "| hashtags", `| join ","`, "| plain"} {
			wants["[{{"+value+pipe+"}}]"] = "[]"
		}
	}
	expect(t, feed.Item{Title: "T"}, wants)
}

func TestAnUntitledItemShowsItsTextOnce(t *testing.T) {
	expect(t, feed.Item{URL: "https://example.org/1", Content: "<p>A note</p>"}, map[string]string{
		`{{.title}} {{.url}}`:                         "A note https://example.org/1",
		`{{.title}} {{.summary}}`:                     "A note",
		`{{.title}} {{.content}}`:                     "A note",
		`{{if .title}}T{{else}}({{.summary}}){{end}}`: "(A note)",
	})
}

func TestMistakesAreFoundWhenParsing(t *testing.T) {
	for text, want := range map[string]string{
		`{{.titel}}`:                              "no field .titel; use one of authors,",
		`{{.Title}}`:                              "no field .Title",
		`{{.feed.url}}`:                           "no field .feed.url; use one of id, link, project, title",
		`{{.text}}`:                               "no field .text",
		`{{if .title}}{{upper (.nope)}}{{end}}`:   "no field .nope",
		`{{range .authors}}{{$.nope}}{{end}}`:     "no field .nope",
		`{{with .title}}{{else}}{{.nope}}{{end}}`: "no field .nope",
		"\n{{.title | shout}}":                    `line 2: function "shout" not defined`,
		`{{block "b" .}}{{.title}}{{end}}`:        "cannot call another",
	} {
		if _, err := network.ParseTemplate(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", text, err, want)
		}
	}
}

func TestARenderingErrorIsPermanent(t *testing.T) {
	for _, text := range []string{`{{.title.nope}}`, `{{zone "Nowhere" .published}}`, `{{range 10000000}}{{$.summary}}{{end}}`} {
		_, err := render(t, text, full)
		if _, permanent := errors.AsType[*network.PermanentError](err); !permanent {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func TestSpansRememberWhoWroteThem(t *testing.T) {
	item := feed.Item{Title: "a\x00o@b", URL: "https://example.org/", Categories: []string{"go"}}
	got, err := render(t, `{{"@me"}} {{printf "<%s>" .title}}{{hashtags .categories}} {{.url}}?q={{.title}}`, item)
	want := prose.Spans{
		{Kind: prose.Own, Text: "@me "}, {Kind: prose.Text, Text: "<ao@b>"}, {Kind: prose.Tags, Text: "#go"}, {Kind: prose.Own, Text: " "},
		{Kind: prose.Link, Text: item.URL}, {Kind: prose.Own, Text: "?q="}, {Kind: prose.Link, Text: "ao@b"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
