package main

import (
	"fmt"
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
		fmt.Fprintf(&config, "  - {id: f%d, url: %q}\n", i, url)
	}
	feedwire := rig.New(t, config.String())
	feedwire.Env = append(feedwire.Env, o.env...)
	return feedwire
}

func feedwireSystem(t rig.T, feedwire *rig.Feedwire) system {
	if !feedwire.Running() {
		feedwire.Start()
	}
	return system{
		name: "feedwire", pids: []int{feedwire.PID()}, delivers: true,
		disk: func() int64 { return diskOf(feedwire.Data) },
		refresh: func() {
			if result := feedwire.Sync(); result.Feeds != *feedCount || result.Failed > 0 {
				t.Fatalf("sync = %+v", result)
			}
		},
	}
}
