package changes

import (
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

func TestAFeedKeepsTheFoldingOfItsBaseline(t *testing.T) {
	const headline = "-5 degrees on 1-2 March"
	tx, now := new(store.Memory).Begin(), time.Unix(1_800_000_000, 0)
	stored := recall(tx, "blog")
	version := fingerprint{keys: [allFields]key{title: keyOf(title, []byte("5degreeson12march"))}}
	stored.Rows = rowList{{serial: stored.newRecord(version).serial, print: version}}
	stored.save()

	for range 2 {
		doc := Document{Feed: &feed.Feed{Entries: []feed.Entry{{Title: headline}}}}
		if result, err := Diff(tx, "blog", doc, Options{}, now); err != nil || result.Baseline || len(result.Changes) > 0 {
			t.Fatalf("got %+v, %v", result, err)
		}
	}
}
