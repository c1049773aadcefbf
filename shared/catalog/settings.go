package catalog

import (
	"cmp"
	"strings"
	"time"

	"github.com/feedwire/feedwire/shared/fetch"
)

// Settings are the configuration's top-level keys.
type Settings struct {
	Meta      `json:"-" cbor:"meta"`
	PublicURL string    `json:"public_url,omitempty"`
	Schedule  Schedule  `json:"schedule,omitzero"`
	Network   Network   `json:"network,omitzero"`
	Retention Retention `json:"retention,omitzero"`
}

// Mode says what sets off a fetch.
type Mode string

// The modes.
const (
	Auto      Mode = "auto"
	OnRequest Mode = "on-request"
	Manual    Mode = "manual"
)

// Schedule governs fetching.
type Schedule struct {
	Mode    Mode     `json:"mode,omitempty"`
	Default Duration `json:"default,omitempty"`
	Min     Duration `json:"min,omitempty"`
	Max     Duration `json:"max,omitempty"`
}

// Network governs which hosts are fetched, and how hard.
type Network struct {
	Allow       []string              `json:"allow,omitempty"`
	Concurrency int                   `json:"concurrency,omitempty"`
	Spacing     *Duration             `json:"spacing,omitempty"`
	Hosts       map[string]HostLimits `json:"hosts,omitempty"`
	Cap         Cap                   `json:"cap,omitzero"`
}

// Cap bounds the checks that start in any window of time, over all hosts.
type Cap struct {
	Requests int      `json:"requests,omitempty"`
	Per      Duration `json:"per,omitempty"`
}

// HostLimits override the network's for one host.
type HostLimits struct {
	Concurrency int       `json:"concurrency,omitempty"`
	Spacing     *Duration `json:"spacing,omitempty"`
}

// Retention says how long things are kept.
type Retention struct {
	Items Duration `json:"items,omitempty"`
}

// RemovedFor is how long the state of a removed feed or account is kept, in case it comes back.
const RemovedFor = 30 * Day

var (
	settingsRef     = Ref{KindSettings, "all"}
	defaultSchedule = Schedule{Mode: Auto, Default: Duration(time.Hour), Min: Duration(15 * time.Minute), Max: Duration(12 * time.Hour)}
	defaultSpacing  = Duration(500 * time.Millisecond)
)

const (
	defaultConcurrency = 2
	// defaultCap is several times what a million feeds need.
	defaultCap = 120_000
)

// strictSpacing is for the domains that are known to allow few requests.
var strictSpacing = []struct {
	domain  string
	spacing Duration
}{{"reddit.com", Duration(time.Minute)}}

// Ref implements Entry.
func (*Settings) Ref() Ref { return settingsRef }

// ScheduleOf returns the complete schedule of a feed, or with nil the general one.
func (s *Settings) ScheduleOf(f *Feed) Schedule {
	schedule := s.Schedule.over(defaultSchedule)
	if f != nil && f.Schedule != nil {
		return f.Schedule.over(schedule)
	}
	return schedule
}

// over fills what s leaves out from base, moving base's values aside where s would contradict them.
func (s Schedule) over(base Schedule) Schedule {
	shortest := cmp.Or(s.Min, min(base.Min, cmp.Or(s.Default, s.Max, base.Min)))
	longest := cmp.Or(s.Max, max(base.Max, s.Default, s.Min))
	return Schedule{
		Mode:    cmp.Or(s.Mode, base.Mode),
		Default: cmp.Or(s.Default, min(max(base.Default, shortest), longest)),
		Min:     shortest,
		Max:     longest,
	}
}

func (s Schedule) validate() error {
	switch full := s.over(defaultSchedule); {
	case full.Min > full.Max:
		return invalid("schedule.max", "%s is shorter than min or default", full.Max)
	case full.Default < full.Min || full.Default > full.Max:
		return invalid("schedule.default", "%s is not between min and max", full.Default)
	}
	return checkChoice("schedule.mode", s.Mode, Auto, OnRequest, Manual)
}

// LimitsOf returns how many requests a host gets at once, and the least time between two.
func (s *Settings) LimitsOf(host string) (concurrency int, spacing time.Duration) {
	own, listed := s.Network.Hosts[host]
	if port := strings.LastIndexByte(host, ':'); !listed && port > 0 {
		own = s.Network.Hosts[host[:port]]
	}
	for _, strict := range strictSpacing {
		if sub, within := strings.CutSuffix(host, strict.domain); within && own.Spacing == nil && (sub == "" || strings.HasSuffix(sub, ".")) {
			own.Spacing = new(strict.spacing)
		}
	}
	return cmp.Or(own.Concurrency, s.Network.Concurrency, defaultConcurrency), cmp.Or(own.Spacing, s.Network.Spacing, &defaultSpacing).D()
}

// Cap returns how many checks may start in any window of some length.
func (s *Settings) Cap() (requests int, per time.Duration) {
	return cmp.Or(s.Network.Cap.Requests, defaultCap), cmp.Or(s.Network.Cap.Per.D(), time.Minute)
}

// ItemsKept returns how long events stay in the public stream.
func (s *Settings) ItemsKept() time.Duration { return cmp.Or(s.Retention.Items.D(), 7*Day) }

func (s *Settings) validate(Rules) error {
	if s.PublicURL = strings.TrimRight(strings.TrimSpace(s.PublicURL), "/"); s.PublicURL != "" {
		public, err := fetch.ParseURL(s.PublicURL)
		if err != nil {
			return invalid("public_url", "%v", err)
		}
		if public.RawQuery != "" || public.Fragment != "" || public.User != nil {
			return invalid("public_url", "may have a path, but no login, query or fragment")
		}
	}
	if _, err := fetch.ParseAllowed(s.Network.Allow); err != nil {
		return invalid("network.allow", "%v", err)
	}
	if s.Network.Concurrency < 0 {
		return invalid("network.concurrency", "must be at least 1")
	}
	if s.Network.Cap.Requests < 0 {
		return invalid("network.cap.requests", "must be at least 1")
	}
	if s.Network.Cap.Per != 0 && s.Network.Cap.Requests == 0 {
		return invalid("network.cap.requests", "is required beside per")
	}
	if kept := s.ItemsKept(); kept < time.Minute {
		return invalid("retention.items", "must be at least 1m")
	}
	hosts := map[string]HostLimits{}
	for host, limits := range s.Network.Hosts {
		if strings.Contains(host, "/") || limits.Concurrency < 0 {
			return invalid("network.hosts."+host, "needs a bare host name, and a concurrency of at least 1")
		}
		hosts[strings.ToLower(host)] = limits
	}
	s.Network.Hosts = hosts
	return s.Schedule.validate()
}

func (s *Settings) redacted(Rules) (Entry, []string) { return s, nil }
