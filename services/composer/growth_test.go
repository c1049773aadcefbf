package composer

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/composer/index"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

// show is a source that lists its latest 20 items, and the output "all" of its latest 50.
type show struct {
	*composer
	t     testing.TB
	items int
}

func episode(number int) feed.Item {
	id := fmt.Sprintf("%016x", number)
	return feed.Item{
		ID: id, GUID: id, Title: id, URL: "https://show.example/" + id, Content: strings.Repeat("Notes. ", 100),
		Published: time.Date(2020, 1, 1, number, 0, 0, 0, time.UTC),
	}
}

func newShow(t testing.TB, items int) *show {
	s := &show{newComposer(t), t, items}
	check(t, s.Catalog.Save(t.Context(), &catalog.Output{ID: "all", Feeds: []string{"show"}, Limit: 50}))
	var changes bus.Changes
	for number := items; number > 0; number-- {
		changes.Existing = append(changes.Existing, episode(number))
	}
	s.poll(changes)
	return s
}

func (s *show) poll(changes bus.Changes) {
	changes.Feed.ID, changes.Via, changes.Channel = "show", event.Poll, &bus.Channel{Title: "The show"}
	for back := range 20 {
		changes.Listed = append(changes.Listed, episode(s.items-back).ID)
	}
	check(s.t, s.take(s.t.Context(), store.Batch{Records: [][]byte{codec.Marshal(changes)}}))
}

func (s *show) publish() {
	s.items++
	text, err := json.Marshal(event.Event{Data: event.Data{Item: episode(s.items)}})
	check(s.t, err)
	s.poll(bus.Changes{Events: []bus.Change{{Kind: event.New, JSON: text}}})
}

// BenchmarkOneNewItem takes in an item and builds the output, for sources with a short and a long past.
func BenchmarkOneNewItem(b *testing.B) {
	for _, items := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			s := newShow(b, items)
			var building time.Duration
			for b.Loop() {
				s.publish()
				began := time.Now()
				_, err := s.current("all")
				building += time.Since(began)
				check(b, err)
			}
			b.ReportMetric((b.Elapsed()-building).Seconds()*1000/float64(b.N), "ms/take")
			b.ReportMetric(building.Seconds()*1000/float64(b.N), "ms/build")
		})
	}
}

func TestABuildDuringAChangeLacksNoItem(t *testing.T) {
	s := newShow(t, 200)
	check(t, s.Catalog.Save(t.Context(), &catalog.Output{ID: "all", Feeds: []string{"show"}, Cache: new(catalog.Duration(0))}))
	published := make(chan struct{})
	go func() {
		defer close(published)
		for range 100 {
			s.publish()
		}
	}()
	for had := 200; had < 300 && !t.Failed(); {
		b, err := s.current("all")
		if check(t, err); b.status.Items < had {
			t.Errorf("the output went from %d items to %d", had, b.status.Items)
		}
		had = b.status.Items
	}
	<-published
}

func TestANewItemCostsNoMoreAfterALongPast(t *testing.T) {
	allocations := func(items int) float64 {
		s := newShow(t, items)
		return testing.AllocsPerRun(20, func() {
			s.publish()
			if b, err := s.current("all"); err != nil || b.status.Items != 50 {
				t.Fatalf("the build is %+v: %v", b, err)
			}
		})
	}
	if short, long := allocations(1000), allocations(10_000); long > 2*short {
		t.Errorf("it takes %.0f allocations after 1,000 items, and %.0f after 10,000", short, long)
	}
}

func TestManyUnusedSourcesAreForgottenInSmallCommits(t *testing.T) {
	const sources = 10 * sourcesPerCommit
	s := newShow(t, 20)
	check(t, s.change(func(tx *store.Tx) {
		for i := range sources {
			index.Take(tx, &catalog.Feed{ID: fmt.Sprint("removed-", i)}, &bus.Changes{Existing: []feed.Item{episode(i)}}, nil)
		}
	}))
	now, log := time.Now(), store.Log{Name: name}
	check(t, s.forgetUnused(t.Context(), now))
	before, err := log.End(t.Context(), s.Bus)
	check(t, err)
	check(t, s.forgetUnused(t.Context(), now.Add(index.UnusedFor+time.Hour)))
	after, err := log.End(t.Context(), s.Bus)
	check(t, err)
	if left := index.Feeds(s.shard.Begin()); len(left) != 1 || left[0] != "show" || after-before < sources/sourcesPerCommit {
		t.Errorf("%d commits left %v", after-before, left)
	}
}
