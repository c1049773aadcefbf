package changes_test

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/services/differ/changes/replay"
	"github.com/feedwire/feedwire/shared/feed"
)

var (
	start  = time.Date(2026, 3, 20, 0, 0, 0, 0, time.UTC)
	source = feed.Source{URL: "https://blog.example.org/feed.xml"}
)

// tester is what testing.T and rapid.T have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// watcher gives each document to two engines, one through the fast path and one
// whole. It fails unless they agree, and unless a second helping changes nothing.
type watcher struct {
	t           tester
	now         time.Time
	fast, whole replay.Feed
	eventIDs    map[string]bool
}

func watch(t tester) *watcher {
	w := &watcher{t: t, now: start, eventIDs: map[string]bool{}}
	w.fast = replay.Feed{ID: "blog", Source: source, Options: changes.Options{Explain: true}}
	w.whole = w.fast
	return w
}

func (w *watcher) noticeUndatedEdits() {
	w.fast.Options.ContentUpdates, w.whole.Options.ContentUpdates = true, true
}

func (w *watcher) wait(d time.Duration) { w.now = w.now.Add(d) }

func (w *watcher) poll(elements ...fmt.Stringer) changes.Result {
	w.t.Helper()
	return w.pollBody(document(elements...))
}

func (w *watcher) pollBody(body []byte) changes.Result {
	w.t.Helper()
	result, err := w.fast.Poll(body, w.now)
	return w.compare(result, err, body, false)
}

func (w *watcher) push(elements ...fmt.Stringer) changes.Result {
	w.t.Helper()
	body := document(elements...)
	result, err := w.fast.Diff(body, changes.Document{Partial: true}, w.now)
	return w.compare(result, err, body, true)
}

func (w *watcher) expire() changes.Result {
	w.t.Helper()
	var result changes.Result
	for _, f := range []*replay.Feed{&w.whole, &w.fast} {
		tx := f.Store.Begin()
		result = changes.Expire(tx, f.ID, w.now)
		w.must(f.Store.Commit(tx))
	}
	return result
}

func (w *watcher) compare(fast changes.Result, err error, body []byte, partial bool) changes.Result {
	w.t.Helper()
	w.must(err)
	whole, err := w.whole.Diff(body, changes.Document{Partial: partial}, w.now)
	w.must(err)
	if diff := cmp.Diff(whole.Changes, fast.Changes); diff != "" || whole.Watch != fast.Watch {
		w.t.Fatalf("the fast path differs from the whole parse (watch %v, %v):\n%s", fast.Watch, whole.Watch, diff)
	}
	parsed, err := feed.Parse(body, source)
	w.must(err)
	tx := w.whole.Store.Begin()
	again, err := changes.Diff(tx, w.whole.ID, changes.Document{Feed: parsed, Partial: partial}, w.whole.Options, w.now)
	w.must(err)
	if !tx.Empty() || len(again.Changes) > 0 {
		w.t.Fatalf("diffing a document again changed something: %q\n%v", summarise(again), again.Decisions)
	}
	for _, change := range fast.Changes {
		if w.eventIDs[change.ID] {
			w.t.Fatalf("event id %s is used twice", change.ID)
		}
		w.eventIDs[change.ID] = true
	}
	return fast
}

func (w *watcher) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("%v", err)
	}
}

// expect takes events as "kind title".
func (w *watcher) expect(got changes.Result, want ...string) {
	w.t.Helper()
	if !slices.Equal(summarise(got), want) {
		w.t.Fatalf("got %q, want %q\n%v", summarise(got), want, got.Decisions)
	}
}

func summarise(result changes.Result) []string {
	var events []string
	for _, change := range result.Changes {
		events = append(events, string(change.Kind)+" "+change.Item.Title)
	}
	return events
}

type item struct {
	guid, link, title, text, enclosure string
	published, modified, expires       time.Time
	withdrawn                          bool
}

func (it item) String() string {
	var out strings.Builder
	write := func(format, value string) {
		if value != "" {
			fmt.Fprintf(&out, format, html.EscapeString(value))
		}
	}
	write(`<guid isPermaLink="false">%s</guid>`, it.guid)
	write("<link>%s</link>", it.link)
	write("<title>%s</title>", it.title)
	write("<description>%s</description>", it.text)
	write(`<enclosure url="%s" type="audio/mpeg"/>`, it.enclosure)
	write("<pubDate>%s</pubDate>", stamp(it.published))
	write("<atom:updated>%s</atom:updated>", stamp(it.modified))
	write("<age:expires>%s</age:expires>", stamp(it.expires))
	if it.withdrawn {
		out.WriteString(`<media:status state="deleted"/>`)
	}
	return "<item>" + out.String() + "</item>"
}

type tombstone struct {
	ref  string
	when time.Time
}

func (t tombstone) String() string {
	return fmt.Sprintf(`<at:deleted-entry ref="%s" when="%s"/>`, html.EscapeString(t.ref), stamp(t.when))
}

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339Nano)
}

func document[T fmt.Stringer](elements ...T) []byte {
	body := []byte(`<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:age="http://purl.org/atompub/age/1.0"
 xmlns:at="http://purl.org/atompub/tombstones/1.0" xmlns:media="http://search.yahoo.com/mrss/">
<channel><title>The plot</title><link>https://blog.example.org/</link>`)
	for _, element := range elements {
		body = append(body, element.String()+"\n"...)
	}
	return append(body, "</channel></rss>"...)
}
