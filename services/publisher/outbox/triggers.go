package outbox

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
)

const (
	triggerPrefix = "trigger/"
	// duePrefix indexes armed triggers by time, so that only the first is ever looked at.
	duePrefix = "due/"

	firedPerStep = 500
)

// trigger is one item under one timed automation.
type trigger struct {
	Seen  time.Time `cbor:"1,keyasint"`
	Fired time.Time `cbor:"2,keyasint,omitzero"`
	// Only an armed trigger has these.
	Due   time.Time `cbor:"3,keyasint,omitzero"`
	Event []byte    `cbor:"4,keyasint,omitempty"`
	// Owner is when its automation was created, to tell it from a later one of that name.
	Owner time.Time `cbor:"5,keyasint"`
}

// nextFiring returns when an item of this date next fires, or zero if it never will.
func nextFiring(when *catalog.Trigger, date, fired, now time.Time) time.Time {
	if date.IsZero() || !fired.IsZero() && when.LockedFor() == 0 {
		return time.Time{}
	}
	opens := date.Add(when.Offset())
	closes, at := opens.Add(when.Open()), opens
	if unlocked := fired.Add(when.LockedFor()); !fired.IsZero() && unlocked.After(at) {
		at = unlocked
	}
	if !at.Before(closes) || !now.Before(closes) {
		return time.Time{}
	}
	return at
}

func dueKey(at time.Time, name string) string {
	return fmt.Sprintf("%s%016x/%s", duePrefix, max(at.UnixMilli()+1, 0), name)
}

func timeOfDueKey(key string) (at time.Time, name string) {
	stamp, name, _ := strings.Cut(key[len(duePrefix):], "/")
	millis, _ := strconv.ParseInt(stamp, 16, 64)
	return time.UnixMilli(millis), name
}

// track sets, moves and cancels the triggers of what one check saw.
func (s Step) track(to destination, changes *bus.Changes, events []*incoming) {
	if h := s.holds[to.Feed][to.route]; h != nil && len(events) > 0 {
		s.release(h, changes.Checked)
	}
	if to.askedFor(changes) {
		s.rearm(to)
	}
	for _, item := range changes.Existing {
		e := event.Make("", event.New, changes.Checked, event.Data{Feed: changes.Feed, Via: changes.Via, Item: item})
		s.arm(to, s.triggerOf(to, item.ID, changes.Checked), &incoming{Event: e})
	}
	for _, e := range events {
		t := s.triggerOf(to, e.Data.Item.ID, changes.Checked)
		if e.Kind() == event.Deleted {
			s.schedule(to.itemKey(e.Data.Item.ID), t, time.Time{}, nil)
		} else {
			s.arm(to, t, e)
		}
		if e.Kind() != event.New && !to.stream {
			s.follow(to, e)
		}
	}
}

// rearm moves a route's triggers after an edit to its automation, those of items that have left the feed too.
func (s Step) rearm(to destination) {
	s.tx.Scan(triggerPrefix+to.key()+"/", "", func(_ string, value []byte) bool {
		var t trigger
		if s.tx.Decode(value, &t) && t.Event != nil && t.Owner.Equal(to.automation.Created) {
			e, err := decodeEvent(t.Event)
			s.tx.Fail(err)
			// One that will never fire is left to say so when it comes due.
			if at := s.firingOf(to, &t, e); !at.IsZero() && !at.Equal(t.Due) {
				s.schedule(to.itemKey(e.Data.Item.ID), &t, at, e)
			}
		}
		return true
	})
}

func (s Step) triggerOf(to destination, itemID string, seen time.Time) *trigger {
	t := &trigger{}
	if !s.tx.Load(triggerPrefix+to.itemKey(itemID), t) || !t.Owner.Equal(to.automation.Created) {
		t.Seen, t.Fired, t.Owner = seen, time.Time{}, to.automation.Created
	}
	return t
}

func (s Step) firingOf(to destination, t *trigger, e *incoming) time.Time {
	date, err := time.Time{}, to.err
	if err == nil {
		date, err = to.date.Of(e.Event, t.Seen)
	}
	if err != nil {
		s.pass(to, e, "skipped", "the trigger's date cannot be read: "+err.Error())
	}
	return nextFiring(to.automation.When, date, t.Fired, s.now)
}

func (s Step) arm(to destination, t *trigger, e *incoming) {
	s.schedule(to.itemKey(e.Data.Item.ID), t, s.firingOf(to, t, e), e)
}

// schedule stores a trigger as due at a time, or with zero as not armed.
func (s Step) schedule(name string, t *trigger, at time.Time, e *incoming) {
	if t.Event != nil {
		s.tx.Delete(dueKey(t.Due, name))
	}
	t.Due, t.Event = at, nil
	if !at.IsZero() {
		t.Event = e.encoded()
		key := dueKey(at, name)
		s.tx.Put(key, nil)
		s.firstDue = min(cmp.Or(s.firstDue, key), key)
	}
	s.tx.Save(triggerPrefix+name, t)
}

// nextTrigger returns when the first trigger is due, or zero.
func (o *Outbox) nextTrigger() (at time.Time) {
	if o.firstDue != "" {
		at, _ = timeOfDueKey(o.firstDue)
	}
	return at
}

// takeDue returns the names of up to limit triggers that are due, and moves firstDue past them.
func (s Step) takeDue(limit int) (names []string) {
	from := s.firstDue
	s.firstDue = ""
	s.tx.Scan(duePrefix, from, func(key string, _ []byte) bool {
		at, name := timeOfDueKey(key)
		if at.After(s.now) || len(names) == limit {
			s.firstDue = key
			return false
		}
		names = append(names, name)
		return true
	})
	return names
}

func (s Step) fireTriggers() {
	if next := s.nextTrigger(); next.IsZero() || next.After(s.now) {
		return
	}
	admissions := map[route]*admission{}
	for _, name := range s.takeDue(firedPerStep) {
		s.fire(name, admissions)
	}
}

func (s Step) fire(name string, admissions map[route]*admission) {
	t := &trigger{}
	s.tx.Load(triggerPrefix+name, t)
	e, err := decodeEvent(t.Event)
	s.tx.Fail(err)
	r := parseRoute(name)
	to, current := s.timedDestination(r, t)
	if !current {
		s.schedule(name, t, time.Time{}, nil)
		return
	}
	// The automation may have been edited since, and we may have been down.
	due := s.firingOf(to, t, e)
	if due.IsZero() {
		s.pass(to, e, "skipped", "the trigger's window has closed")
	}
	if due.IsZero() || due.After(s.now) {
		s.schedule(name, t, due, e)
		return
	}
	fired := &incoming{Event: event.Make(derivedID(name, due.UnixMilli(), t.Owner.UnixNano()), event.Triggered, s.now, e.Data)}
	if !s.selects(to, fired) {
		s.schedule(name, t, time.Time{}, nil)
		return
	}
	in := cmp.Or(admissions[r], &admission{destination: to, at: s.now, room: s.allowance(r)})
	if admissions[r] = in; s.holds[r.Feed][r] != nil {
		in.room = 0
	}
	if to.stream {
		s.enqueue(in, s.newPost(to, fired))
	} else {
		s.postOnce(in, fired)
	}
	t.Fired = s.now
	s.arm(to, t, e)
}

// timedDestination returns a route's destination if it is still that of the trigger.
func (s Step) timedDestination(r route, t *trigger) (destination, bool) {
	automation, f := s.Catalog.Automation(r.Automation), s.Catalog.Feed(r.Feed)
	if automation == nil || f == nil || automation.When == nil || !automation.Created.Equal(t.Owner) ||
		!slices.Contains(automation.Accounts, r.Account) ||
		!slices.ContainsFunc(s.Catalog.AutomationsOf(f), func(a *catalog.Automation) bool { return a.ID == r.Automation }) {
		return destination{}, false
	}
	return s.destination(automation, r.Account, r.Feed)
}
