package poller

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
)

func TestOnlyAStablePermanentRedirectIsAdopted(t *testing.T) {
	var m move
	for _, to := range []string{"a", "a", "", "a", "a", "b", "b"} {
		if m = m.after("own", &fetch.Response{URL: to, Moved: to != ""}); m.Adopted != "" {
			t.Fatalf("adopted %s", m.Adopted)
		}
	}
	m = m.after("own", &fetch.Response{URL: "b", Moved: true}).after("b", &fetch.Response{URL: "temporary"})
	var tried []string
	for failures := range 6 {
		tried = append(tried, m.address(failures))
	}
	if !slices.Equal(tried, []string{"b", "b", "b", "", "b", ""}) {
		t.Errorf("tried %q", tried)
	}
	if m = m.after("own", &fetch.Response{URL: "own"}); m != (move{}) {
		t.Errorf("the feed's own address works again, yet %+v", m)
	}
}

func TestValidatorsAreDoubtedRarely(t *testing.T) {
	s := state{ETag: `"1"`, LastBody: schedule.StampOf(noon)}
	doubts := func(after time.Duration) bool { return s.doubtsValidators(noon.Add(after)) }
	if doubts(6*catalog.Day) || !doubts(8*catalog.Day) {
		t.Error("sound validators should last a week")
	}
	if s.Stuck = true; doubts(23*time.Hour) || !doubts(25*time.Hour) {
		t.Error("stuck validators should last a day")
	}
}

func TestOnlyASignOfAHubIsAdvertised(t *testing.T) {
	for _, c := range []struct {
		url, link string
		hubs      []string
		want      bool
	}{
		{url: "https://example.org/feed"},
		{url: "https://example.org/feed", link: `<https://github.example/hub>; rel="self"`},
		{url: "https://example.org/feed", link: `</feed>; rel=self, </h>; rel="HUB"`, want: true},
		{url: "https://example.org/feed", hubs: []string{"https://hub.example"}, want: true},
		{url: "https://www.youtube.com/feeds/videos.xml?channel_id=1", want: true},
		{url: "https://notyoutube.com/feeds/videos.xml?channel_id=1"},
	} {
		var hub hubState
		hub.advertise(hub.Advert.after(&fetch.Response{Status: 200, URL: c.url, Header: http.Header{"Link": {c.link}}}, &bus.Outcome{Hubs: c.hubs}))
		if hub.Untold != c.want {
			t.Errorf("%+v gives %+v", c, hub)
		}
		hub.Untold = false
		if hub.advertise(hub.Advert.after(&fetch.Response{Status: 304, URL: c.url}, nil)); hub.Untold {
			t.Errorf("%+v: a bare 304 changed the advert", c)
		}
	}
}

func TestStripKeepsTheLatestResults(t *testing.T) {
	var s strip
	all := slices.Repeat([]calls.CheckResult{calls.CheckFailed, calls.CheckChanged, calls.CheckUnchanged}, 20)
	for i, result := range all {
		if s.add(result); !slices.Equal(s.results(), all[max(i-31, 0):i+1]) {
			t.Fatalf("after %d: %v", i+1, s.results())
		}
	}
}

func TestLowMemoryEndsWellBelowWhereItBegan(t *testing.T) {
	var g memoryGuard
	for _, step := range []struct {
		inUse float64
		low   bool
	}{{0.8, false}, {0.9, true}, {0.8, true}, {0.7, false}} {
		if g.observe(step.inUse); g.low != step.low {
			t.Errorf("at %v, low = %v", step.inUse, g.low)
		}
	}
}
