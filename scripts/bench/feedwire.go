package main

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// newFeedwire configures the origin's feeds and its webhook. Beside fetching only
// when asked and as fast as it can, it has the default settings.
func newFeedwire(t rig.T, o *origin) *rig.Feedwire {
	var config strings.Builder
	fmt.Fprintf(&config, `schedule: {mode: manual}
network: {spacing: 0, cap: {requests: 10000000}}
accounts: [{id: hook, type: webhook, url: "%s", secret: "%s"}]
automations: [{id: all, feeds: ["*"], accounts: [hook]}]
feeds:
`, o.hookURL, rig.Secret)
	for i, url := range o.urls() {
		fmt.Fprintf(&config, "  - {id: f%d, url: %q, project: p%d}\n", i, url, i%projectsFor(o.feeds))
	}
	feedwire := rig.New(t, config.String())
	feedwire.Env = append(feedwire.Env, o.env...)
	return feedwire
}

// projectsFor splits many feeds into projects of at most 50,000, each spread over the whole store.
func projectsFor(feeds int) int { return (feeds + 49_999) / 50_000 }

// oneProject is s checking only its first project.
func oneProject(s system, feedwire *rig.Feedwire) system {
	projects := projectsFor(s.feeds)
	s.feeds = (s.feeds + projects - 1) / projects
	s.refresh = func() { feedwire.Call(http.MethodPost, "/projects/p0/sync?wait=true", "", nil) }
	return s
}

func feedwireSystem(t rig.T, o *origin, feedwire *rig.Feedwire) system {
	if !feedwire.Running() {
		feedwire.Start()
	}
	return system{
		name: "feedwire", feeds: o.feeds, pids: []int{feedwire.PID()}, delivers: true,
		disk: func() int64 { return diskOf(feedwire.Data) },
		refresh: func() {
			if result := feedwire.Sync(); result.Feeds != o.feeds || result.Failed > 0 {
				t.Fatalf("sync = %+v", result)
			}
		},
	}
}
