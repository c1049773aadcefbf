package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/text/language"

	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/filter"
)

// Output is a feed composed of other feeds' items.
type Output struct {
	Meta `json:"-" cbor:"meta"`
	ID   string `json:"id"`

	Feeds     []string   `json:"feeds,omitempty"`
	Projects  []string   `json:"projects,omitempty"`
	Filter    string     `json:"filter,omitempty"`
	Limit     int        `json:"limit,omitempty"`
	Include   []Pick     `json:"include,omitempty"`
	Exclude   []Pick     `json:"exclude,omitempty"`
	Overrides []Override `json:"overrides,omitempty"`
	Orphans   string     `json:"orphans,omitempty"`

	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Link        string `json:"link,omitempty"`
	Language    string `json:"language,omitempty"`
	Author      string `json:"author,omitempty"`
	Image       string `json:"image,omitempty"`
	Category    string `json:"category,omitempty"`
	Explicit    bool   `json:"explicit,omitempty"`
	Podcast     bool   `json:"podcast,omitempty"`
	GUID        string `json:"guid,omitempty"` // For a podcast that already has one.

	Cache  *Duration `json:"cache,omitempty"`
	Key    string    `json:"key,omitempty"`
	Public bool      `json:"public,omitempty"`

	// Since says when each source was added, so that other edits fetch nothing again.
	Since map[string]time.Time `json:"-" cbor:"since"`
}

// Pick names an item by its guid, URL or id.
type Pick struct {
	Feed string `json:"feed"`
	Item string `json:"item"`
}

// Override replaces some of an item's fields in one output.
type Override struct {
	Feed       string   `json:"feed"`
	Item       string   `json:"item"`
	Title      string   `json:"title,omitempty"`
	Summary    string   `json:"summary,omitempty"`
	Content    string   `json:"content,omitempty"`
	URL        string   `json:"url,omitempty"`
	Image      string   `json:"image,omitempty"`
	Authors    []string `json:"authors,omitempty"`
	Categories []string `json:"categories,omitempty"`
	Published  string   `json:"published,omitempty"`
	Modified   string   `json:"modified,omitempty"`
	Season     int      `json:"season,omitempty"`
	Episode    int      `json:"episode,omitempty"`
}

// Pick names the item that is overridden.
func (o Override) Pick() Pick { return Pick{o.Feed, o.Item} }

// OrphansDrop is the Orphans setting that leaves out what a source no longer lists.
const OrphansDrop = "drop"

// The number of items that an output's rule may take.
const (
	DefaultOutputLimit = 2000
	MaxOutputLimit     = 10_000
)

var defaultCache = Duration(180 * time.Second)

// Ref implements Entry.
func (o *Output) Ref() Ref { return Ref{KindOutputs, o.ID} }

// CacheFor returns how long a built output may be served while nothing changes.
func (o *Output) CacheFor() time.Duration { return cmp.Or(o.Cache, &defaultCache).D() }

// RuleReads reports whether the output takes a feed's items by rule, and not only by hand.
func (o *Output) RuleReads(f *Feed) bool {
	return slices.Contains(o.Feeds, AllFeeds) || slices.Contains(o.Feeds, f.ID) || slices.Contains(o.Projects, f.Project)
}

// MayShow reports whether the output is allowed to carry a feed's items.
func (o *Output) MayShow(f *Feed) bool { return o.Key != "" || o.Public || !f.IsPrivate() }

// namedFeeds lists the feeds of the rule and of the picks, in order.
func (o *Output) namedFeeds() []string {
	ids := slices.Clone(o.Feeds)
	for _, pick := range o.Include {
		ids = append(ids, pick.Feed)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func projectSource(project string) string { return "project " + project }

func (o *Output) dateSources(old *Output) {
	sources := o.namedFeeds()
	for _, project := range o.Projects {
		sources = append(sources, projectSource(project))
	}
	o.Since = map[string]time.Time{}
	for _, source := range sources {
		if o.Since[source] = o.Updated; old != nil {
			o.Since[source] = cmp.Or(old.Since[source], o.Updated)
		}
	}
}

// need is new whenever the feed may have joined the output: by an edit of the sources, or of the feed.
func (o *Output) need(f *Feed) string {
	joined := slices.MaxFunc([]time.Time{o.Since[AllFeeds], o.Since[f.ID], o.Since[projectSource(f.Project)], f.Updated}, time.Time.Compare)
	return need(o.Ref(), joined)
}

// checkPrivacy refuses an output that would publish one of its sources unasked.
func (o *Output) checkPrivacy(sources []*Feed) error {
	if i := slices.IndexFunc(sources, func(f *Feed) bool { return !o.MayShow(f) }); i >= 0 {
		return invalid("key", "%s", PrivateSource(sources[i].ID))
	}
	return nil
}

// PrivateSource says why a feed is kept out of an output, and what to do.
func PrivateSource(feedID string) string {
	return fmt.Sprintf("feed %q is private, so the output needs a key, or public: true; if the feed's URL only looks secret, set private: false on it", feedID)
}

func (o *Output) validate(Rules) error {
	return cmp.Or(checkID("id", o.ID), o.validateRule(), o.validatePicks(), o.validateChannel())
}

func (o *Output) validateRule() error {
	switch hasRule := len(o.Feeds)+len(o.Projects) > 0; {
	case !hasRule && len(o.Include) == 0:
		return invalid("feeds", `name feeds or projects, or pick items with include; feeds: ["*"] is every feed`)
	case !hasRule && o.Filter != "":
		return invalid("filter", "applies to feeds and projects, and there are none")
	case o.Limit < 0 || o.Limit > MaxOutputLimit:
		return invalid("limit", "must be from 1 to %d", MaxOutputLimit)
	case o.Key != "" && o.Public:
		return invalid("public", "does not go with key")
	}
	if _, err := filter.Compile(o.Filter); err != nil {
		return invalid("filter", "%v", err)
	}
	return cmp.Or(checkSources(o.Feeds, o.Projects), checkChoice("orphans", o.Orphans, "keep", OrphansDrop))
}

func (o *Output) validatePicks() (err error) {
	for i, pick := range o.Include {
		err = cmp.Or(err, pick.validate(fmt.Sprintf("include.%d.", i)))
	}
	for i, pick := range o.Exclude {
		err = cmp.Or(err, pick.validate(fmt.Sprintf("exclude.%d.", i)))
	}
	for i, override := range o.Overrides {
		err = cmp.Or(err, override.validate(fmt.Sprintf("overrides.%d.", i)))
	}
	return err
}

func (p Pick) validate(path string) error {
	if strings.TrimSpace(p.Item) == "" {
		return invalid(path+"item", "is required: the item's guid, URL or id")
	}
	return checkID(path+"feed", p.Feed)
}

func (o Override) validate(path string) error {
	if o.Season < 0 || o.Episode < 0 {
		return invalid(path+"episode", "seasons and episodes count from 1")
	}
	return cmp.Or(
		o.Pick().validate(path),
		checkAddress(path+"url", o.URL), checkAddress(path+"image", o.Image),
		checkDate(path+"published", o.Published), checkDate(path+"modified", o.Modified),
	)
}

func (o *Output) validateChannel() error {
	if _, err := language.Parse(o.Language); o.Language != "" && err != nil {
		return invalid("language", "%.70q is not a language code such as en or pt-BR", o.Language)
	}
	if o.GUID != "" {
		guid, err := uuid.Parse(o.GUID)
		if err != nil {
			return invalid("guid", "%.70q is not a UUID", o.GUID)
		}
		o.GUID = guid.String()
	}
	return cmp.Or(checkAddress("link", o.Link), checkAddress("image", o.Image))
}

func checkAddress(field, address string) error {
	if _, err := fetch.ParseURL(address); address != "" && err != nil {
		return invalid(field, "%v", err)
	}
	return nil
}

func checkDate(field, text string) error {
	if _, ok := feed.ParseDate(text); text != "" && !ok {
		return invalid(field, "%.70q is not a date such as 2026-03-06T09:00:00Z", text)
	}
	return nil
}

func (o *Output) references() (all []reference) {
	for _, id := range o.namedFeeds() {
		if field := "include"; id != AllFeeds {
			if slices.Contains(o.Feeds, id) {
				field = "feeds"
			}
			all = append(all, reference{field, Ref{KindFeeds, id}})
		}
	}
	return all
}

// keepSecrets keeps the key until public: true takes its place.
func (o *Output) keepSecrets(old Entry, _ Rules) {
	if !o.Public {
		o.Key = cmp.Or(o.Key, old.(*Output).Key)
	}
}

func (o *Output) redacted(Rules) (Entry, []string) {
	if o.Key == "" {
		return o, nil
	}
	shown := *o
	shown.Key = ""
	return &shown, []string{"key"}
}
