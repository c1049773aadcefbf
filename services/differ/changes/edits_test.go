package changes_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestWhatCountsAsADatedEdit(t *testing.T) {
	const body = `<p>Read <a href="https://other.example/a?page=1">this</a> and <a href="https://blog.example.org/b">that</a>.<img src="https://cdn.example/a.png?sig=1"></p>`
	for name, c := range map[string]struct {
		from, to string
		updated  bool
	}{
		"a word":            {"Read", "See", true},
		"a link":            {"page=1", "page=2", true},
		"a picture":         {"a.png", "b.png", true},
		"nothing":           {"", "", false},
		"styling":           {"<p>", `<p class="lead">`, false},
		"a signature":       {"sig=1", "sig=2", false},
		"tracking":          {"page=1", "page=1&utm_source=feed", false},
		"the link's scheme": {"https://blog", "http://blog", false},
	} {
		t.Run(name, func(t *testing.T) {
			w, a := watch(t), article(1)
			a.text, a.modified = body, start
			w.poll(a)
			before := a
			// Half a second is enough to be newer.
			a.text, a.modified = strings.Replace(body, c.from, c.to, 1), start.Add(time.Second/2)
			if got := len(w.poll(a).Changes) == 1; got != c.updated {
				t.Errorf("updated = %t", got)
			}
			w.expect(w.poll(before))
			w.expect(w.poll(a))
		})
	}
}

func TestAMoveStampedWithItsBuildTimeIsNoEdit(t *testing.T) {
	built := func(at time.Time) func(*item, int) { return func(it *item, _ int) { it.modified = at } }
	w := watch(t)
	w.pollBody(document(posts(3, 1, built(start), linkIsGUID)...))
	w.expect(w.pollBody(document(posts(3, 1, built(start.Add(time.Hour)), links("https://new.example/notes/N"), linkIsGUID)...)))
}

func TestEditsThatAlsoChangeThePublicationDateAreNoMove(t *testing.T) {
	edited := func(it *item, _ int) { it.text, it.modified = it.text+" Corrected.", start.Add(time.Hour) }
	w := watch(t)
	w.pollBody(document(posts(2, 1, noGUID)...))
	w.wait(2 * time.Hour)
	w.expect(w.pollBody(document(posts(2, 1, noGUID, later(time.Hour), edited)...)), "updated Post 1", "updated Post 2")
}

func TestUndatedEditsOfNumbers(t *testing.T) {
	w := watch(t)
	w.noticeUndatedEdits()
	priced := func(euros int) item { a := article(1); a.text += fmt.Sprint(" It costs ", euros); return a }
	w.poll(priced(5))
	w.expect(w.poll(priced(6)), "updated Post 1")
	w.expect(w.poll(priced(7)))
	w.wait(time.Hour)
	w.expect(w.poll(priced(7)), "updated Post 1")
	// Numbers that never settle are a counter.
	for euros := 8; euros < 12; euros++ {
		w.wait(time.Minute)
		w.expect(w.poll(priced(euros)))
	}
}
