package changes_test

import (
	"fmt"
	"testing"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/services/differ/changes/replay"
	"github.com/feedwire/feedwire/shared/feed"
)

func BenchmarkOneNewItem(b *testing.B) {
	for _, size := range []int{20, 300} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			var items []item
			for n := size; n >= 0; n-- {
				items = append(items, article(n))
			}
			w, f := watch(b), replay.Feed{ID: "blog", Source: source}
			before := document(items[1:]...)
			_, err := f.Poll(before, start)
			w.must(err)
			short := feed.Abridge(document(items[:size]...), source, feed.Abridge(before, source, feed.Digest{}).Digest)
			doc := changes.Document{Hashes: short.Digest.Items, Omitted: short.Omitted}
			doc.Feed, err = feed.Parse(short.Body, source)
			w.must(err)
			for b.Loop() {
				if result, err := changes.Diff(f.Store.Begin(), f.ID, doc, f.Options, start); len(result.Changes) != 1 {
					b.Fatal(result, err)
				}
			}
		})
	}
}

// The time per item should not grow with the size.
func BenchmarkEveryKeyShared(b *testing.B) {
	for _, size := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			shared := quirks{guids("one"), homeLink, titled("Same"), dated(start)}
			before, after := document(posts(size, 1, shared...)...), document(posts(size*3/2, size/2+1, append(shared, guids("other"))...)...)
			for b.Loop() {
				f := replay.Feed{ID: "blog", Source: source}
				_, _ = f.Poll(before, start)
				if result, err := f.Poll(after, start); len(result.Changes) != size/2 {
					b.Fatal(len(result.Changes), err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*size), "µs/item")
		})
	}
}
