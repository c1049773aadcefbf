package catalog

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/filter"
)

// AllFeeds in a list of feeds stands for every feed.
const AllFeeds = "*"

// Automation selects items from feeds and posts them to accounts.
type Automation struct {
	Meta          `json:"-" cbor:"meta"`
	ID            string       `json:"id"`
	Feeds         []string     `json:"feeds,omitempty"`
	Projects      []string     `json:"projects,omitempty"`
	Filter        string       `json:"filter,omitempty"`
	Accounts      []string     `json:"accounts"`
	Template      string       `json:"template,omitempty"`
	Events        []event.Kind `json:"events,omitempty"`
	RemoveDeleted bool         `json:"remove_deleted,omitempty"`
	Import        Duration     `json:"import,omitempty"`
	MaxPerCheck   *int         `json:"max_per_check,omitempty"` // Zero means no cap.
	MaxAge        *Duration    `json:"max_age,omitempty"`       // Zero means no limit.
	When          *Trigger     `json:"when,omitempty"`
	Disabled      bool         `json:"disabled,omitempty"`

	// Imported names the accounts that it was created with, if it has been saved since. Later ones get no import.
	Imported []string `json:"-" cbor:"imported,omitempty"`
}

// Trigger posts an item relative to one of its dates.
type Trigger struct {
	After  *Duration `json:"after,omitempty"`
	Before *Duration `json:"before,omitempty"`
	Date   string    `json:"date,omitempty"`
	Window Duration  `json:"window,omitempty"`
	Lock   string    `json:"lock,omitempty"`
}

const lockForever = "forever"

// Ref implements Entry.
func (a *Automation) Ref() Ref { return Ref{KindAutomations, a.ID} }

// Wants reports whether the automation acts on a kind of event.
func (a *Automation) Wants(kind event.Kind) bool {
	return len(a.Events) == 0 || slices.Contains(a.Events, kind)
}

// Need names the automation's need to see each feed's existing items once, or is
// empty if it has none. An import has one need for life; a trigger a new one after each edit.
func (a *Automation) Need() string {
	switch {
	case a.Disabled:
		return ""
	case a.When != nil:
		return need(a.Ref(), a.Updated)
	case a.Import > 0:
		return need(a.Ref(), a.Created)
	}
	return ""
}

func need(ref Ref, since time.Time) string {
	return ref.key() + "@" + strconv.FormatInt(since.UnixNano(), 36)
}

// Offset returns how long after the item's date the window opens; negative for before.
func (t *Trigger) Offset() time.Duration {
	if t.Before != nil {
		return -t.Before.D()
	}
	return t.After.D()
}

// Open returns how long the window stays open.
func (t *Trigger) Open() time.Duration { return cmp.Or(t.Window.D(), Day) }

// DateSource returns the expression that picks the item's date.
func (t *Trigger) DateSource() string { return cmp.Or(t.Date, "published") }

// LockedFor returns how long an item is locked after firing; zero is forever.
func (t *Trigger) LockedFor() time.Duration {
	lock, _ := ParseDuration(t.Lock)
	return lock.D()
}

func (a *Automation) validate(rules Rules) error {
	if err := cmp.Or(checkID("id", a.ID), checkSources(a.Feeds, a.Projects)); err != nil {
		return err
	}
	if len(a.Feeds)+len(a.Projects) == 0 {
		return invalid("feeds", `name feeds or projects; feeds: ["*"] is every feed`)
	}
	if len(a.Accounts) == 0 {
		return invalid("accounts", "name at least one account")
	}
	for i, id := range a.Accounts {
		if slices.Contains(a.Accounts[:i], id) {
			return invalid("accounts", "%q is listed twice", id)
		}
	}
	if a.Events != nil && len(a.Events) == 0 {
		return invalid("events", "name at least one, or leave the key out for all")
	}
	for _, kind := range a.Events {
		if err := checkChoice("events", kind, event.New, event.Updated, event.Deleted); err != nil {
			return err
		}
	}
	if a.MaxPerCheck != nil && *a.MaxPerCheck < 0 {
		return invalid("max_per_check", "cannot be negative; 0 means no cap")
	}
	if _, err := filter.Compile(a.Filter); err != nil {
		return invalid("filter", "%v", err)
	}
	if a.Template != "" {
		if err := rules.CheckTemplate(a.Template); err != nil {
			return invalid("template", "%v", err)
		}
	}
	if a.When == nil {
		return nil
	}
	if a.Import > 0 {
		return invalid("import", "does not go with when, which counts existing items anyway")
	}
	return a.When.validate()
}

func checkSources(feeds, projects []string) error {
	for _, id := range feeds {
		if err := checkID("feeds", id); err != nil && id != AllFeeds {
			return err
		}
	}
	for _, id := range projects {
		if err := checkID("projects", id); err != nil {
			return err
		}
	}
	return nil
}

func (t *Trigger) validate() error {
	if (t.After == nil) == (t.Before == nil) {
		return invalid("when", "needs after or before, and not both")
	}
	if _, err := filter.CompileDate(t.DateSource()); err != nil {
		return invalid("when.date", "%v", err)
	}
	if t.Lock != "" && t.Lock != lockForever && t.LockedFor() <= 0 {
		return invalid("when.lock", "%.70q is not forever or a duration such as 30d", t.Lock)
	}
	return nil
}

func (a *Automation) references() []reference {
	var all []reference
	for _, id := range a.Feeds {
		if id != AllFeeds {
			all = append(all, reference{"feeds", Ref{KindFeeds, id}})
		}
	}
	for _, id := range a.Accounts {
		all = append(all, reference{"accounts", Ref{KindAccounts, id}})
	}
	return all
}

// ImportsTo reports whether an account gets the automation's import.
func (a *Automation) ImportsTo(accountID string) bool {
	return a.Imported == nil || slices.Contains(a.Imported, accountID)
}

func (a *Automation) replaces(entry Entry) error {
	old := entry.(*Automation)
	if a.Imported = old.Imported; a.Imported == nil {
		a.Imported = old.Accounts
	}
	if a.Import != 0 && a.Import != old.Import {
		return invalid("import", "applies once, when an automation is created; give it another id to import again")
	}
	return nil
}

func (a *Automation) redacted(Rules) (Entry, []string) { return a, nil }
