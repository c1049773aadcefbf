package changes_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func checkSeeded(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	rapid.Check(t, property)
}

func TestEditsPushesAndDeletionsGiveOneEventEach(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		w, live, newest := watch(t), posts(3, 1), 3
		var graves []fmt.Stringer
		current := func() []byte {
			elements := slices.Clone(graves)
			for _, it := range live {
				it.link += fmt.Sprint("?utm_id=", rapid.IntRange(0, 1).Draw(t, "campaign"))
				elements = append(elements, it)
			}
			return document(elements...)
		}
		served := [][]byte{current()}
		w.pollBody(served[0])
		// It all happens within an hour, so that a stale cache may revive nothing.
		for step := range 15 {
			w.wait(time.Minute)
			var changed fmt.Stringer
			var want string
			switch at := rapid.IntRange(0, len(live)-1).Draw(t, "item"); rapid.SampledFrom([]string{"add", "edit", "delete"}).Draw(t, "action") {
			case "edit":
				live[at].text, live[at].modified = fmt.Sprint(live[at].text, " Edit ", step), w.now
				changed, want = live[at], "updated "+live[at].title
			case "delete":
				if len(live) > 1 {
					changed, want = tombstone{live[at].guid, w.now}, "deleted "+live[at].title
					graves, live = append(graves, changed), slices.Delete(live, at, at+1)
					break
				}
				fallthrough
			default:
				newest++
				live = append(posts(newest, newest), live[:min(len(live), 3)]...)
				changed, want = live[0], "new "+live[0].title
			}
			served = append(served, current())
			deliveries := []func() []string{
				func() []string { return summarise(w.pollBody(served[len(served)-1])) },
				func() []string { return summarise(w.push(changed)) },
				func() []string { return summarise(w.pollBody(rapid.SampledFrom(served).Draw(t, "stale"))) },
			}
			var got []string
			for _, i := range rapid.Permutation([]int{0, 1, 1, 2}).Draw(t, "order") {
				got = append(got, deliveries[i]()...)
			}
			if !slices.Equal(got, []string{want}) {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}

func TestEachArticleIsNewOnceWhateverThePublisherDoes(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		w, size, site := watch(t), rapid.IntRange(2, 5).Draw(t, "size"), 0
		var served [][]byte
		for newest, step := size, 0; step < 12; step++ {
			w.wait(time.Hour)
			var want []string
			for range min(step, rapid.IntRange(0, 2).Draw(t, "added")) {
				newest++
				want = append(want, "new "+article(newest).title)
			}
			site += rapid.IntRange(0, 3).Draw(t, "move") / 3
			style := rapid.IntRange(0, 4).Draw(t, "guids")
			var items []item
			for n := newest; n > newest-size; n-- {
				it := article(n)
				it.guid = []string{it.guid, "", "none", fmt.Sprint(step, "-", n), fmt.Sprint(newest - n)}[style]
				it.link = fmt.Sprintf("https://site%d.example.org/p/%d?utm_id=%d", site, n, step)
				items = append(items, it)
			}
			served = append(served, document(items...))
			w.expect(w.pollBody(served[step]), want...)
			if rapid.Bool().Draw(t, "cache") {
				w.expect(w.pollBody(rapid.SampledFrom(append(served, document[item]())).Draw(t, "stale")))
			}
		}
	})
}
