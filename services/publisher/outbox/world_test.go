package outbox

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/journal"
	"github.com/feedwire/feedwire/shared/store"
)

const day = catalog.Day

// world is an outbox on virtual time, with the feeds blog and mirror, the social
// account toots and the webhook hook.
type world struct {
	t      *testing.T
	now    time.Time
	store  store.Memory
	outbox *Outbox

	accounts    map[string]*catalog.Account
	automations []*catalog.Automation
	feedsSaved  map[string]time.Time
	lastCheck   map[string]time.Time
	events      int

	// answer decides how the network answers. Nil accepts everything.
	answer func(Job, event.Event) error
	// stalled collects the jobs that reach the network while stall is set.
	stall   bool
	stalled []func()
	sent    []string
}

func newWorld(t *testing.T, automations ...string) *world {
	w := &world{
		t: t, now: time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC), lastCheck: map[string]time.Time{},
		accounts: map[string]*catalog.Account{"toots": {ID: "toots", Type: "social"}, "hook": {ID: "hook", Type: "webhook"}},
	}
	w.restart()
	for _, automation := range automations {
		w.automate(automation)
	}
	return w
}

func (w *world) Settings() *catalog.Settings        { return &catalog.Settings{} }
func (w *world) Account(id string) *catalog.Account { return w.accounts[id] }
func (w *world) Automation(id string) *catalog.Automation {
	if i := slices.IndexFunc(w.automations, func(a *catalog.Automation) bool { return a.ID == id }); i >= 0 {
		return w.automations[i]
	}
	return nil
}

func (w *world) Feed(id string) *catalog.Feed {
	f := &catalog.Feed{ID: id}
	f.Updated = w.feedsSaved[id]
	return f
}

func (w *world) AutomationsOf(f *catalog.Feed) []*catalog.Automation {
	return slices.DeleteFunc(slices.Clone(w.automations), func(a *catalog.Automation) bool { return !slices.Contains(a.Feeds, f.ID) })
}

// automate saves an automation from JSON fields. It is a, from blog to toots, unless they say otherwise.
func (w *world) automate(fields string) {
	a := &catalog.Automation{ID: "a", Feeds: []string{"blog"}, Accounts: []string{"toots"}}
	w.must(json.Unmarshal([]byte("{"+fields+"}"), a))
	a.Created, a.Updated = w.now, w.now
	if old := w.Automation(a.ID); old != nil {
		a.Created = old.Created
	}
	w.automations = append(slices.DeleteFunc(w.automations, func(old *catalog.Automation) bool { return old.ID == a.ID }), a)
	w.step(Step.Reconsider)
}

func (w *world) changeToots(change func(*catalog.Account)) {
	account := *w.accounts["toots"]
	w.now = w.now.Add(time.Millisecond)
	account.Updated = w.now
	change(&account)
	w.accounts["toots"] = &account
	w.step(Step.Reconsider)
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// restart drops all that is not stored, as kill -9 does.
func (w *world) restart() {
	var err error
	config := Config{Catalog: w, Mine: func(string) bool { return true }, Stream: func(kind string) bool { return kind == "webhook" }}
	w.stalled = nil
	w.outbox, err = Load(config, w.store.Begin(), w.now)
	w.must(err)
	w.step(func(Step) {})
}

func (w *world) commit(work func(Step)) {
	tx := w.store.Begin()
	work(w.outbox.At(tx, w.now))
	w.must(w.store.Commit(tx))
}

// step does some work, and then every send that can follow at this moment.
func (w *world) step(work func(Step)) {
	w.commit(work)
	for {
		var jobs []Job
		w.commit(func(s Step) { jobs = s.Advance() })
		if len(jobs) == 0 {
			return
		}
		slices.SortStableFunc(jobs, func(a, b Job) int { return strings.Compare(a.Account.ID, b.Account.ID) })
		for _, job := range jobs {
			w.send(job)
		}
	}
}

// send plays the publisher's sender, with the item's title as the whole message.
func (w *world) send(job Job) {
	e, _ := job.Event() // A deletion has none.
	result := Result{Message: network.Message{Body: []byte(e.Data.Item.Title)}, Receipt: network.Receipt{ID: e.Data.Item.ID, URL: "https://social.example/" + e.Data.Item.ID}}
	line := fmt.Sprint(job.Action, " ", e.Data.Item.Title)
	switch {
	case job.Stream:
		line = fmt.Sprint("hook ", e.Kind(), " ", e.Data.Item.Title)
	case job.Action == Delete:
		line = "delete " + job.Receipt.ID
	case job.Resume != nil:
		line, result.Message = "resume "+string(job.Resume.Message.Body), job.Resume.Message
	case job.Action == Create:
		w.commit(func(s Step) { s.Begin(job, network.Send{Message: result.Message, Started: w.now}) })
	case !job.Changes(result.Message):
		result.Err = ErrUnchanged
	}
	finish := func(s Step) {
		if result.Err == nil && w.answer != nil {
			result.Err = w.answer(job, e)
		}
		if result.Err == nil {
			w.sent = append(w.sent, line)
		}
		s.Finish(job, result)
	}
	if w.stall {
		w.stalled = append(w.stalled, func() { w.step(finish) })
	} else {
		w.commit(finish)
	}
}

func (w *world) unstall() {
	w.stall = false
	for _, finish := range w.stalled {
		finish()
	}
	w.stalled = nil
}

func (w *world) wait(d time.Duration) {
	end := w.now.Add(d)
	for next := w.outbox.NextWake(); !next.IsZero() && !next.After(end); next = w.outbox.NextWake() {
		if next.After(w.now) {
			w.now = next
		}
		w.step(func(Step) {})
	}
	w.now = end
}

// item is published now. Its id is its title's first word.
func (w *world) item(title string) feed.Item { return w.dated(title, 0) }

func (w *world) dated(title string, age time.Duration) feed.Item {
	id, _, _ := strings.Cut(title, " ")
	return feed.Item{ID: id, Title: title, URL: "https://blog.example/" + id, Published: w.now.Add(-age)}
}

func (w *world) changes(feedID string, kind event.Kind, items ...feed.Item) *bus.Changes {
	w.now = w.now.Add(time.Millisecond)
	changes := &bus.Changes{Feed: event.Feed{ID: feedID}, Checked: w.now, PreviousCheck: w.lastCheck[feedID]}
	w.lastCheck[feedID] = w.now
	for _, item := range items {
		w.events++
		e := event.Make(fmt.Sprint("e", w.events), kind, w.now, event.Data{Feed: changes.Feed, Item: item})
		changes.Events = append(changes.Events, bus.Change{Kind: kind, JSON: e.JSON()})
	}
	return changes
}

func (w *world) take(changes *bus.Changes) { w.step(func(s Step) { s.Take(changes) }) }

// check is a check of blog that finds one kind of change.
func (w *world) check(kind event.Kind, titles ...string) {
	var items []feed.Item
	for _, title := range titles {
		items = append(items, w.item(title))
	}
	w.take(w.changes("blog", kind, items...))
}

func (w *world) quietCheck() {
	w.now = w.now.Add(time.Millisecond)
	w.step(func(s Step) { s.Checked("blog", w.now) })
}

func (w *world) sweep() {
	for from, more := "", true; more; more = from != "" {
		w.step(func(s Step) { from = s.Sweep(from) })
	}
}

// whole is the fetch that the automations' needs force.
func (w *world) whole(existing ...feed.Item) {
	changes := w.changes("blog", event.New)
	changes.Existing = existing
	for _, a := range w.automations {
		changes.For = append(changes.For, a.Need())
	}
	w.take(changes)
}

// expect checks what the networks accepted since the last call.
func (w *world) expect(want ...string) {
	w.t.Helper()
	if !slices.Equal(w.sent, want) {
		w.t.Fatalf("sent %d %.1000s\nwant %d %.1000s", len(w.sent), fmt.Sprintf("%q", w.sent), len(want), fmt.Sprintf("%q", want))
	}
	w.sent = nil
}

// expectPost returns the newest post of an item, which must be in a state.
func (w *world) expectPost(item string, state calls.PostState, reason string) calls.Post {
	w.t.Helper()
	posts, err := List(w.store.Begin(), calls.PostQuery{Item: item, Limit: 1})
	w.must(err)
	if len(posts) == 0 || posts[0].State != state || !strings.Contains(posts[0].Reason, reason) {
		w.t.Fatalf("the post of %s is %+v, want %s with %q", item, posts, state, reason)
	}
	return posts[0]
}

func (w *world) expectJournal(item, outcome, text string) {
	w.t.Helper()
	entries, err := journal.List(w.store.Begin(), journal.Query{Item: item, Limit: 100})
	w.must(err)
	if !slices.ContainsFunc(entries, func(e journal.Entry) bool { return e.Outcome == outcome && strings.Contains(e.Reason+e.Link, text) }) {
		w.t.Fatalf("the journal of %s is %+v, want %s with %q", item, entries, outcome, text)
	}
}

func (w *world) operate(act func(Step, string) (calls.Post, error), post calls.Post) {
	w.t.Helper()
	w.step(func(s Step) {
		_, err := act(s, post.ID)
		w.must(err)
	})
}

func series(format string, from, to int) (lines []string) {
	for i := from; i <= to; i++ {
		lines = append(lines, fmt.Sprintf(format, i))
	}
	return lines
}
