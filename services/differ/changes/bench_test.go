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
