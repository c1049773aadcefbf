package filter

import (
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

var sample = event.Make("id", event.New, time.Now(), event.Data{Feed: event.Feed{Project: "company"}, Item: feed.Item{
	Title: "An interview", Categories: []string{"go"}, Published: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC),
	Enclosures: []feed.Enclosure{{Type: "audio/mpeg", Length: 5}}, Extensions: feed.Extensions{"itunes": {"episodeType": "full"}},
}})

func TestFilters(t *testing.T) {
	for source, want := range map[string]bool{
		``:                   true,
		`"go" in categories`: true,
		`"me" in authors`:    false,
		`lower(title) contains "interview" && feed.project == "company" && event == "new"`: true,
		`any(enclosures, .type startsWith "audio/" && .length > 1)`:                        true,
		`extensions.itunes.episodeType == "full" && extensions.media.rating == nil`:        true,
		`modified == nil && published > date("2026-12-31")`:                                true,
		`expires != nil && expires > now()`:                                                false,
	} {
		f, err := Compile(source)
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if got, err := f.Match(sample.Fields); got != want || err != nil {
			t.Errorf("%s = %t, %v", source, got, err)
		}
	}
	for _, source := range []string{`titel == ""`, `title`, `title ==`, `title > 3`} {
		if _, err := Compile(source); err == nil {
			t.Errorf("%s was accepted", source)
		}
	}
}
