package markup_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/markup"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

func write(t testing.TB, style markup.Style, text string, item feed.Item, limit int) (string, error) {
	t.Helper()
	template, err := network.ParseTemplate(text)
	if err != nil {
		t.Fatal(err)
	}
	written, _, err := style.Write(template, event.Event{Data: event.Data{Item: item}}, limit, utf8.RuneCountInString)
	return written, err
}

func TestWhatGivesWayFirst(t *testing.T) {
	const template = "Fresh from our blog: {{.title}} {{.summary}} {{.url}} {{hashtags .categories}}"
	item := feed.Item{Title: "Short title", Summary: "A summary that is rather longer than that", URL: "https://a.org/1", Categories: []string{"one", "seventeen"}}
	for limit, want := range map[int]string{
		106: "Fresh from our blog: Short title A summary that is rather longer than that https://a.org/1 #one #seventeen",
		85:  "Fresh from our blog: Short title A summary that is… https://a.org/1 #one #seventeen",
		65:  "Fresh from our blog: Short title A summary… https://a.org/1 #one",
		38:  "Fresh from our blog:   https://a.org/1",
		30:  "Fresh from… https://a.org/1",
		15:  "https://a.org/1",
	} {
		if got, err := write(t, markup.Style{}, template, item, limit); got != want {
			t.Errorf("within %d: got %q, %v; want %q", limit, got, err, want)
		}
	}
	if got, err := write(t, markup.Style{}, template, item, 14); err == nil {
		t.Errorf("a link was cut: %q", got)
	}
}

func TestTheOperatorsLinksAndHTMLAreNeverCut(t *testing.T) {
	own := strings.Repeat("our words ", 10)
	if got, _ := write(t, markup.Style{}, own+"https://a.org/?id={{.id}}", feed.Item{ID: "7"}, 40); got != "our words our words… https://a.org/?id=7" {
		t.Errorf("got %q", got)
	}
	if got, err := write(t, markup.HTML, "<b>"+own+"</b>", feed.Item{}, 40); err == nil {
		t.Errorf("got %q", got)
	}
}

func TestEscaping(t *testing.T) {
	chat := markup.Markdown
	chat.Mentions = true
	for title, want := range map[string]string{
		"# One\n> two\n- three\n1. four - 5. #6": "\\# One\n\\> two\n\\- three\n1\\. four - 5. #6",
		"mail me@example.org or @me":             "mail me@example.org or @\u200bme",
		"at https://a.org/@me/a_b, _ok_":         `at https://a.org/@me/a_b, \_ok\_`,
		"https://a.org/?to=,@me":                 "https://a.org/?to=,%40me",
	} {
		if got, _ := write(t, chat, "{{.title}}", feed.Item{Title: title}, 100); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func BenchmarkFitALongArticle(b *testing.B) {
	item := feed.Item{Title: "Title", Summary: strings.Repeat("Some words of an article. ", 40_000), URL: "https://a.org/1"}
	for b.Loop() {
		if _, err := write(b, markup.HTML, "{{.title}} {{.summary}} {{.url}}", item, 500); err != nil {
			b.Fatal(err)
		}
	}
}
