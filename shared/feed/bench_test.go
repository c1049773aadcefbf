package feed_test

import (
	"testing"

	"github.com/feedwire/feedwire/shared/feed"
)

func overSizes(b *testing.B, run func(b *testing.B, body []byte)) {
	for _, size := range []struct {
		name string
		body []byte
	}{
		{"blog-60KB", blog(20, 20)},
		{"podcast-2MB", podcast(1_000)},
		{"podcast-20MB", podcast(10_000)}, // Must cost no more per byte than the one before.
	} {
		b.Run(size.name, func(b *testing.B) {
			b.SetBytes(int64(len(size.body)))
			b.ReportAllocs()
			run(b, size.body)
		})
	}
}

// readLikeTheDiffer parses a document and takes the text of every entry.
func readLikeTheDiffer(b *testing.B, body []byte) *feed.Feed {
	parsed, err := feed.Parse(body, source)
	if err != nil {
		b.Fatal(err)
	}
	for i := range parsed.Entries {
		parsed.Entries[i].Text()
	}
	return parsed
}

func BenchmarkFirstFetch(b *testing.B) {
	overSizes(b, func(b *testing.B, body []byte) {
		for b.Loop() {
			readLikeTheDiffer(b, feed.Abridge(body, source, feed.Digest{}).Body)
		}
	})
}

func BenchmarkUnchanged(b *testing.B) {
	overSizes(b, func(b *testing.B, body []byte) {
		last := feed.Abridge(body, source, feed.Digest{}).Digest
		for b.Loop() {
			if !feed.Abridge(body, source, last).Unchanged {
				b.Fatal("changed")
			}
		}
	})
}

func BenchmarkOneNewItem(b *testing.B) {
	last, body := feed.Abridge(blog(20, 20), source, feed.Digest{}).Digest, blog(21, 20)
	b.ReportAllocs()
	for b.Loop() {
		readLikeTheDiffer(b, feed.Abridge(body, source, last).Body).Entries[0].Item()
	}
}
