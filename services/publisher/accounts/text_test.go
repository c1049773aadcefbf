package accounts_test

import (
	"flag"
	"html"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/feed"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "25")
	_ = flag.Set("rapid.shrinktime", "1s")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func TestLongTextGivesWayToLinksAndOwnWords(t *testing.T) {
	forKinds(t, func(f *fixture) {
		for _, word := range []string{"word ", "漢字", "👩‍👩‍👧‍👦", "<&*_> ", "@you "} {
			item := feed.Item{Title: "A short title", Summary: strings.Repeat(word, 12_000), URL: articleURL, Categories: []string{"go"}}
			send := f.send("New: {{.title}}\n{{.summary}}\n{{.url}} {{hashtags .categories}} (ours)", item)
			_, err := f.client.Post(f.Context(), send)
			f.succeeds(err)
			posts := f.server.Posts()
			f.contains(posts[len(posts)-1].Text, "New: A short title", "…", articleURL+" #go (ours)")
			if m := send.Message; m.Length > m.Limit || m.Length < m.Limit*8/10 {
				f.Errorf("%q: the length is %d of %d", word, m.Length, m.Limit)
			}
		}
	}, kindsThat[network.Client](t)...)
}

func TestAnEmptyPostIsRefused(t *testing.T) {
	forKinds(t, func(f *fixture) {
		_, err := f.compose("{{.diff}} {{.extensions.none.such}}", newEvent(article))
		_ = fails[*network.PermanentError](f, err)
	}, kindsThat[network.Client](t)...)
}

var awkward = []string{
	"@everyone", "@here", "@room", "@bob", "@bob@mastodon.example", "@bob.test", "@bob:example.org", "@", "@@bob", "_@bob", "é@bob",
	"<@123>", "<@&123>", "<!channel>", "<@U123>", "!channel", "123", "bob", "tg://user?id=1",
	"https://example.org/?a=,@bob", "https://medium.com/@bob", "http://nowhere.invalid/@bob", "https://example.org/a_(b)",
	"<b>", "</b>", "</a>", `"`, "'", "&", "&amp;", "&nbsp;", "*", "**", "_", "`", "\\", "[", "](", ">", "|", "#",
	" ", " ", "\n", "\x00", "\x1b", "\xff", "…", "👩‍👩‍👧‍👦", "a long run of plain words ",
}

func TestAnyFeedTextIsAcceptedAndMentionsNobody(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		phrase := strings.Join(rapid.SliceOfN(rapid.SampledFrom(awkward), 1, 12).Draw(t, "words"), "")
		if rapid.IntRange(0, 3).Draw(t, "size") < 3 {
			return phrase
		}
		return "So " + strings.Repeat(phrase, 80) // Never one huge URL, which could not be shortened.
	})
	templates := []string{
		"",
		"{{.title}}{{.summary}} {{.url}}",
		"by @{{.title}} {{.url}}",
		`{{printf "%s %s" .title .summary | lower}} {{join "" .authors}} {{.url}}`,
		`{{range .authors}}{{. | truncate 9}}{{end}} {{$t := .title}}{{$t}} {{json .summary}} {{.url}}`,
	}
	own := map[string]string{"telegram": `<a href="{{.title}}">{{.summary}}</a> {{.url}}`, "slack": "<{{.title}}|{{.summary}}> {{.url}}", "discord": "<@{{.title}}> {{.url}}"}
	forKinds(t, func(f *fixture) {
		rapid.Check(f.T, func(t *rapid.T) {
			item := feed.Item{Title: text.Draw(t, "title"), Summary: text.Draw(t, "summary"), Authors: rapid.SliceOfN(text, 0, 3).Draw(t, "authors"), URL: articleURL}
			for _, template := range append(templates, own[f.kind]) {
				send, err := f.compose(template, newEvent(item))
				if err == nil {
					_, err = f.client.Post(f.Context(), send)
				}
				if err != nil {
					t.Fatalf("%q: %v", template, err)
				}
				posts := f.server.Posts()
				if post := posts[len(posts)-1]; len(post.Mentions) > 0 || !strings.Contains(post.Text, articleURL) {
					t.Fatalf("%q mentions %q in %q", template, post.Mentions, post.Text)
				}
			}
		})
	}, "mastodon", "bluesky", "telegram", "discord", "slack", "matrix", "ntfy")
}

func TestOnlyTheOperatorMentions(t *testing.T) {
	own := map[string][]string{
		"mastodon": {"@alice@mastodon.example"},
		"bluesky":  {"@alice.test"},
		"telegram": {"@alice"},
		"discord":  {"<@7>", "<@&8>", "@here"},
		"slack":    {"<@U7>", "<!here>"},
		"matrix":   {"@alice:example.org", "@room"},
	}
	forKinds(t, func(f *fixture) {
		want := own[f.kind]
		f.post(strings.Join(want, " ")+" {{.title}}", retitled(strings.Join(awkward, " ")))
		if got := f.onlyPost().Mentions; !slices.Equal(got, want) {
			f.Errorf("mentioned %q, want %q", got, want)
		}
	}, "mastodon", "bluesky", "telegram", "discord", "slack", "matrix")
}

func TestMarkupIsTheOperatorsAlone(t *testing.T) {
	const title = "<i>R&D</i> *now* a_b [x](y)"
	item := feed.Item{Title: title, URL: "https://example.org/a_(b)?c&d=|"}
	const link = "https://example.org/a_(b)?c&amp;d=%7C"
	for kind, c := range map[string]struct{ template, want string }{
		"mastodon": {"{{.title}} mail@example.org", title + " mail@example.org"},
		"telegram": {`Q&A <3 <a href="{{.url}}">{{.title}}</a>`, `Q&amp;A &lt;3 <a href="` + link + `">` + html.EscapeString(title) + "</a>"},
		"matrix":   {"<b>{{.title}}</b>\n{{.url}}", "<b>" + html.EscapeString(title) + "</b><br>" + link},
		"discord":  {"**{{.title}}** [more]({{.url}})", `**\<i>R&D\</i> \*now\* a\_b \[x\](y)** [more](https://example.org/a_%28b%29?c&d=%7C)`},
		"slack":    {"*<{{.url}}|{{.title}}>*", "*<" + link + "|&lt;i&gt;R&amp;D&lt;/i&gt; ∗now∗ a_b [x](y)>*"},
		"ntfy":     {"**{{.title}}**", `**\<i>R&D\</i> \*now\* a\_b \[x\](y)**`},
	} {
		t.Run(kind, func(t *testing.T) {
			f := start(t, kind, map[string]string{"markdown": "true"})
			f.post(c.template, item)
			if got := f.onlyPost().Text; got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
