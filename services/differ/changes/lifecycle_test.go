package changes_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/differ/changes"
)

func article(n int) item {
	return item{
		guid: fmt.Sprint("post-", n), link: fmt.Sprint("https://blog.example.org/p/", n), title: fmt.Sprint("Post ", n),
		text:      fmt.Sprintf("Report %d from the plot, where the beans are up and the shed still leaks, ends with figure %[1]d.", n),
		published: start.AddDate(0, 0, 3*n-200).Add(9 * time.Hour),
	}
}

func TestRevivalWaitsAnHour(t *testing.T) {
	w, a := watch(t), article(1)
	w.poll(a)
	w.expect(w.poll(tombstone{a.guid, start}, tombstone{"post-2", start}), "deleted Post 1")
	w.expect(w.poll(a))
	w.wait(time.Hour)
	w.expect(w.poll(a), "new Post 1")
}

func TestTombstoneStopsAStaleAnnouncement(t *testing.T) {
	w := watch(t)
	w.poll(tombstone{"post-2", start})
	w.expect(w.poll(article(2)))
}

func TestExpiryAndWithdrawal(t *testing.T) {
	w, a, b := watch(t), article(1), article(2)
	a.expires = start.Add(time.Hour)
	w.poll(b, a)
	b.withdrawn = true
	w.expect(w.poll(b, a), "deleted Post 2")
	w.wait(time.Hour)
	if due := changes.DueFeeds(w.fast.Store.Begin(), w.now, 5); len(due) != 1 {
		t.Fatalf("due feeds = %q", due)
	}
	w.expect(w.expire(), "deleted Post 1")
	w.wait(2 * time.Hour)
	w.expect(w.poll(b, a))
}

func TestPushAndPollAnnounceOnce(t *testing.T) {
	w, pushed := watch(t), article(2)
	pushed.guid, pushed.text = "hub-7", ""
	w.poll(article(1))
	w.expect(w.push(pushed), "new Post 2")
	w.expect(w.poll(article(2), article(1)))
	w.expect(w.push(pushed))
}

func TestContentUpdatesIgnoreCountersAndCaches(t *testing.T) {
	w := watch(t)
	w.noticeUndatedEdits()
	with := func(words string) item { a := article(1); a.text += words; return a }
	w.poll(with(" 5 views"))
	w.expect(w.poll(with(" 9 views")))
	w.expect(w.poll(with(" Fixed. 9 views")), "updated Post 1")
	w.expect(w.poll(with(" 5 views")))
	w.expect(w.poll(with(" Fixed. 9 views")))
}

func TestOneItemFeedThatReusesItsGUID(t *testing.T) {
	w := watch(t)
	w.poll()
	for n := range 4 {
		a := article(n)
		a.guid, a.link = "latest", "https://blog.example.org/"
		w.expect(w.poll(a), "new "+a.title)
	}
}
