package outbox

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/filter"
	"github.com/feedwire/feedwire/shared/journal"
)

const (
	importedPrefix = "imported/"
	// walkSuffix follows a route's import mark, which is kept for just as long.
	walkSuffix = "/walk"
	// selectedPrefix marks the items that a webhook was told of, where that will matter later.
	selectedPrefix = "selected/"

	defaultSocialMaxAge = 14 * catalog.Day
	// clockSlack is how far ahead of ours a publisher's clock may be.
	clockSlack = time.Hour
)

// destination is a route with its configuration.
type destination struct {
	route
	*programs
	stream bool
}

// programs are an automation's compiled expressions.
type programs struct {
	automation *catalog.Automation
	filter     *filter.Filter
	date       *filter.Date
	err        error // They compiled when they were saved, but maybe in another version.
}

func (s Step) destination(automation *catalog.Automation, accountID, feedID string) (destination, bool) {
	account := s.Catalog.Account(accountID)
	if account == nil || !s.Mine(accountID) {
		return destination{}, false
	}
	compiled := s.programs[automation.ID]
	if compiled == nil || compiled.automation != automation {
		compiled = &programs{automation: automation}
		if compiled.filter, compiled.err = filter.Compile(automation.Filter); compiled.err == nil && automation.When != nil {
			compiled.date, compiled.err = filter.CompileDate(automation.When.DateSource())
		}
		s.programs[automation.ID] = compiled
	}
	return destination{route{accountID, automation.ID, feedID}, compiled, s.Stream(account.Type)}, true
}

// Take makes posts of what one check changed.
func (s Step) Take(changes *bus.Changes) {
	var destinations []destination
	for _, automation := range s.Catalog.AutomationsOf(&catalog.Feed{ID: changes.Feed.ID, Project: changes.Feed.Project}) {
		for _, accountID := range automation.Accounts {
			if to, mine := s.destination(automation, accountID, changes.Feed.ID); mine {
				destinations = append(destinations, to)
			}
		}
	}
	if len(destinations) == 0 {
		return
	}
	events := make([]*incoming, len(changes.Events))
	for i, change := range changes.Events {
		e, err := decodeEvent(change.JSON)
		s.tx.Fail(err)
		e.exempt, events[i] = change.Revived, e
	}
	for _, to := range destinations {
		if to.automation.When != nil {
			s.track(to, changes, events)
		} else {
			s.route(to, changes, events)
		}
	}
}

func (s Step) route(to destination, changes *bus.Changes, events []*incoming) {
	importKey, importPending := importedPrefix+to.key(), false
	if need := to.automation.Need(); need != "" && to.automation.ImportsTo(to.Account) {
		done, _ := s.tx.Get(importKey)
		importPending = string(done) != need
	}
	if changes.Checked.Before(to.automation.Created) && !slices.Contains(changes.For, to.automation.Need()) {
		return
	}
	if importPending && slices.Contains(changes.For, to.automation.Need()) {
		s.tx.Put(importKey, []byte(to.automation.Need()))
		events = append(s.imports(to, changes, events), events...)
	}
	if len(events) == 0 {
		return
	}
	in, done := s.admitPart(to, changes)
	defer done()
	for _, e := range events {
		switch {
		case to.stream:
			s.forward(in, e, changes, importPending)
		case e.Kind() == event.New, e.isPageChange():
			s.announce(in, e, changes)
		default:
			s.follow(to, e)
		}
	}
}

// admitPart is admit, except that the many records of one walk of a site share one max_per_check.
func (s Step) admitPart(to destination, changes *bus.Changes) (in *admission, done func()) {
	if f := s.Catalog.Feed(to.Feed); f == nil || !f.IsSite() {
		return s.admit(to, changes.Checked), func() {}
	}
	type walk struct {
		After int64 // The check before it, which tells it from others.
		Room  int
	}
	var last walk
	key, after := importedPrefix+to.key()+walkSuffix, changes.PreviousCheck.UnixMicro()
	if s.tx.Load(key, &last) && last.After == after {
		in = &admission{destination: to, at: changes.Checked, room: min(last.Room, s.allowance(to.route))}
	} else {
		in = s.admit(to, changes.Checked)
	}
	return in, func() { s.tx.Save(key, walk{after, in.room}) }
}

// imports returns the existing items within the import window as new ones, oldest first.
func (s Step) imports(to destination, changes *bus.Changes, events []*incoming) (imported []*incoming) {
	items := slices.Clone(changes.Existing)
	slices.Reverse(items) // Feeds list the newest first, which settles equal dates.
	for _, e := range events {
		if e.Kind() == event.Updated {
			items = append(items, e.Data.Item)
		}
	}
	// A feed can join long after the automation was made, by a change to either.
	joined := to.automation.Updated
	if f := s.Catalog.Feed(to.Feed); f != nil {
		joined = latest(joined, f.Updated)
	}
	earliest := joined.Add(-to.automation.Import.D())
	for _, item := range items {
		id := derivedID(to.automation.Need(), item.ID)
		e := &incoming{Event: event.Make(id, event.New, changes.Checked, event.Data{Feed: changes.Feed, Via: changes.Via, Item: item}), exempt: true}
		if e.date().Before(earliest) || e.date().After(changes.Checked.Add(clockSlack)) {
			continue
		}
		if _, told := s.tx.Get(selectedPrefix + to.key() + "/" + item.ID); !told && s.postOf(to.route, item.ID) == nil {
			imported = append(imported, e)
		}
	}
	slices.SortStableFunc(imported, func(a, b *incoming) int { return a.date().Compare(b.date()) })
	return imported
}

func derivedID(parts ...any) string {
	return fmt.Sprintf("%x", xxh3.HashString128(fmt.Sprintln(parts...)).Bytes())
}

// forward queues an event for an account that takes each as it is.
func (s Step) forward(in *admission, e *incoming, changes *bus.Changes, importPending bool) {
	if !in.automation.Wants(e.Kind()) {
		return
	}
	// A deletion has too few fields for most filters, so it follows the item's earlier events.
	key, told := selectedPrefix+in.key()+"/"+e.Data.Item.ID, false
	if e.Kind() == event.Deleted && in.filter != nil && !in.automation.Disabled {
		_, told = s.tx.Get(key)
	}
	if !told && (!s.selects(in.destination, e) || s.tooOld(in.destination, e, changes)) {
		return
	}
	if in.filter != nil || importPending {
		s.tx.Save(key, s.now)
	}
	s.enqueue(in, s.newPost(in.destination, e))
}

// selects applies the automation's switch and filter, and records a refusal.
func (s Step) selects(to destination, e *incoming) bool {
	if to.automation.Disabled {
		s.pass(to, e, "skipped", "the automation is disabled")
		return false
	}
	match, err := to.filter.Match(e.Event)
	switch err = cmp.Or(to.err, err); {
	case err != nil:
		s.skip(to, e, "the filter failed: "+err.Error())
	case !match:
		s.pass(to, e, "filtered", "it does not match "+to.automation.Filter)
	}
	return match && err == nil
}

// tooOld applies max_age, and records a refusal.
func (s Step) tooOld(to destination, e *incoming, changes *bus.Changes) bool {
	limit := catalog.Duration(defaultSocialMaxAge)
	if to.automation.MaxAge != nil {
		limit = *to.automation.MaxAge
	} else if to.stream {
		return false
	}
	// Measured from the check before, so that our own downtime makes nothing old.
	since := cmp.Or(changes.PreviousCheck, changes.Checked)
	if limit == 0 || e.exempt || e.Kind() != event.New || e.date().IsZero() || since.Sub(e.date()) <= limit.D() {
		return false
	}
	s.skip(to, e, fmt.Sprintf("it is dated %s, which is older than max_age (%s)", e.date().Format(time.DateOnly), limit))
	return true
}

// skip keeps a post that is not sent unless the operator retries it.
func (s Step) skip(to destination, e *incoming, reason string) {
	p := s.newPost(to, e)
	s.enterInLedger(p)
	s.settle(p, calls.Skipped, reason)
}

// pass records an event that makes no post.
func (s Step) pass(to destination, e *incoming, outcome, reason string) {
	journal.Add(s.tx, journal.Entry{
		Outcome: outcome, Reason: reason, Event: string(e.Kind()),
		Account: to.Account, Automation: to.Automation, Feed: to.Feed, Item: e.Data.Item.ID, Title: e.label(),
	})
}
