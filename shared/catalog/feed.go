package catalog

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/feedwire/feedwire/shared/fetch"
)

// Feed is something to watch.
type Feed struct {
	Meta      `json:"-" cbor:"meta"`
	ID        string            `json:"id"`
	URL       string            `json:"url"`
	Kind      string            `json:"kind,omitempty"`
	Project   string            `json:"project,omitempty"`
	Auth      *Auth             `json:"auth,omitempty"`
	Headers   map[string]string `json:"headers,omitempty"`
	AllowHTTP bool              `json:"allow_http,omitempty"`
	Every     string            `json:"every,omitempty"`
	Schedule  *Schedule         `json:"schedule,omitempty"`
	Updates   string            `json:"updates,omitempty"`
	Paused    bool              `json:"paused,omitempty"`
	Private   *bool             `json:"private,omitempty"` // Left out, the URL decides.

	// For a page or a site: which part of a page is compared.
	Selector string   `json:"selector,omitempty"`
	Ignore   []string `json:"ignore,omitempty"`

	// For a site: which pages are watched.
	Include    []string `json:"include,omitempty"`
	Exclude    []string `json:"exclude,omitempty"`
	Extensions []string `json:"extensions,omitempty"`
	Depth      *int     `json:"depth,omitempty"`
	MaxPages   int      `json:"max_pages,omitempty"`
}

// Auth is a feed's login: a username and password, or a bearer token.
type Auth struct {
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`
	Bearer   string `json:"bearer,omitempty"`
}

// UpdatesContent is the Updates setting that also notices edits which carry no date.
const UpdatesContent = "content"

const maxURLLength = 8 << 10

var namedIntervals = map[string]time.Duration{"hourly": time.Hour, "twice-daily": 12 * time.Hour, "daily": Day, "weekly": 7 * Day}

// Ref implements Entry.
func (f *Feed) Ref() Ref { return Ref{KindFeeds, f.ID} }

// Interval returns the fixed time between checks, or zero if there is none.
func (f *Feed) Interval() time.Duration {
	if named, ok := namedIntervals[f.Every]; ok || f.Every == "" {
		return named
	}
	every, _ := ParseDuration(f.Every)
	return every.D()
}

// HasCredentials reports whether the feed is fetched with a login or headers of its own.
func (f *Feed) HasCredentials() bool { return f.Auth != nil || len(f.Headers) > 0 }

// Request returns how to fetch an address on this feed's behalf.
func (f *Feed) Request(address string) fetch.Request {
	req := fetch.Request{URL: address, Home: f.URL, AllowHTTP: f.AllowHTTP}
	if !f.HasCredentials() {
		return req
	}
	req.Credentials = http.Header{}
	for name, value := range f.Headers {
		req.Credentials.Set(name, value)
	}
	switch {
	case f.Auth == nil:
	case f.Auth.Bearer != "":
		req.Credentials.Set("Authorization", "Bearer "+f.Auth.Bearer)
	default:
		req.Credentials.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(f.Auth.Username+":"+f.Auth.Password)))
	}
	return req
}

func (f *Feed) validate(Rules) error {
	return cmp.Or(
		checkID("id", f.ID),
		f.validateURL(),
		f.validateKind(),
		f.validateProject(),
		f.validateAuth(),
		checkHeaders(f.Headers),
		f.validateSchedule(),
		checkChoice("updates", f.Updates, "dated", UpdatesContent),
	)
}

func (f *Feed) validateURL() error {
	if f.URL = strings.TrimSpace(f.URL); f.URL == "" {
		return invalid("url", "is required")
	}
	if len(f.URL) > maxURLLength {
		return invalid("url", "is longer than %d bytes", maxURLLength)
	}
	u, err := fetch.ParseURL(f.URL)
	if err != nil {
		return invalid("url", "%v", err)
	}
	// A login typed into the URL is a secret like any other.
	if u.User != nil {
		password, _ := u.User.Password()
		f.Auth = &Auth{Username: u.User.Username(), Password: password}
		u.User = nil
		f.URL = u.String()
	}
	return nil
}

func (f *Feed) validateProject() error {
	if f.Project == "" {
		return nil
	}
	return checkID("project", f.Project)
}

func (f *Feed) validateAuth() error {
	if f.Auth == nil || *f.Auth == (Auth{}) {
		f.Auth = nil
		return nil
	}
	switch f.Auth.Bearer = strings.TrimSpace(f.Auth.Bearer); {
	case f.Auth.Bearer != "" && f.Auth.Username+f.Auth.Password != "":
		return invalid("auth", "takes a username and password, or a bearer token, but not both")
	case strings.Contains(f.Auth.Username, ":"):
		return invalid("auth.username", "cannot contain a colon")
	case !httpguts.ValidHeaderFieldValue(f.Auth.Bearer):
		return invalid("auth.bearer", "has a line break or a control character")
	}
	return nil
}

func (f *Feed) validateSchedule() error {
	if f.Every != "" && f.Interval() <= 0 {
		return invalid("every", "%.70q is not hourly, twice-daily, daily, weekly or a duration such as 30m", f.Every)
	}
	if f.Schedule == nil {
		return nil
	}
	if f.Schedule.Mode != "" {
		return invalid("schedule.mode", "is set for all feeds, not for one")
	}
	return f.Schedule.validate()
}

func (f *Feed) replaces(entry Entry) error {
	old := entry.(*Feed)
	if f.URL != old.URL {
		return invalid("url", "is fixed once a feed is created; give the new address another id")
	}
	if was := cmp.Or(old.Kind, WatchFeed); cmp.Or(f.Kind, WatchFeed) != was {
		return invalid("kind", "is fixed once a feed is created, and this one is a %s; use another id", was)
	}
	return nil
}

func (f *Feed) keepSecrets(entry Entry, _ Rules) {
	old := entry.(*Feed)
	f.URL = cmp.Or(f.URL, old.URL)
	if f.Headers == nil {
		f.Headers = old.Headers
	}
	if old.Auth != nil && (f.Auth == nil || f.Auth.Username != "" && *f.Auth == Auth{Username: old.Auth.Username}) {
		f.Auth = new(*old.Auth)
	}
}

func (f *Feed) redacted(Rules) (Entry, []string) {
	shown := *f
	shown.Auth, shown.Headers = nil, nil
	var secrets []string
	if f.Auth != nil {
		secrets = append(secrets, "auth")
		// With no password, the username is the token.
		if f.Auth.Password != "" && f.Auth.Username != "" {
			shown.Auth = &Auth{Username: f.Auth.Username}
		}
	}
	if len(f.Headers) > 0 {
		secrets = append(secrets, "headers")
	}
	return &shown, secrets
}
