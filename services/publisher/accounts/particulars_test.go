package accounts_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/feed"
)

var longURL = "https://blog.example.org/" + strings.Repeat("long/", 120) + "end"

func TestMastodonCountsLinksMentionsAndTheWarning(t *testing.T) {
	f := start(t, "mastodon", map[string]string{"content_warning": "News"})
	item := feed.Item{Title: "👩‍👩‍👧‍👦", URL: longURL}
	const template = "{{.title}} @al@mastodon.example {{.url}}"
	if got, want := f.send(template, item).Message.Length, len("News")+len("x @al ")+23; got != want {
		t.Errorf("the length is %d, want %d", got, want)
	}
	f.post(template, item)
	f.contains(f.onlyPost().Text, longURL)
}

func TestBlueskyLinksAreWholeInTheirFacets(t *testing.T) {
	f := start(t, "bluesky", nil)
	item := feed.Item{Title: "Çà 👩‍👩‍👧‍👦 (https://example.org/a_(b)).", URL: longURL, GUID: "https://example.org/dot.", Categories: []string{"größe"}}
	f.post("{{.title}} {{.url}}?via=us {{.guid}} {{hashtags .categories}}", item)
	want := []string{"https://example.org/a_(b)", longURL + "?via=us", item.GUID, longURL}
	if post := f.onlyPost(); !slices.Equal(post.Links, want) {
		t.Errorf("%q links to %q", post.Text, post.Links)
	}
}

func TestBlueskyNotesWhatMayNotShow(t *testing.T) {
	f := start(t, "bluesky", nil)
	receipt := f.post("@nobody.test {{.title}}", article)
	f.contains(receipt.Note, "@nobody.test")
	f.contains(f.edit(receipt, retitled("Second title")).Note, "may go on showing the original")
}

func TestBlueskyShowsAnImageWithoutALink(t *testing.T) {
	f := start(t, "bluesky", nil)
	item := f.illustrated(700, 700)
	item.URL = ""
	if f.post("", item); f.onlyPost().Image == nil {
		t.Error("the post has no image")
	}
}

func TestBlueskyResumesWhenTheImageHasChanged(t *testing.T) {
	f := start(t, "bluesky", nil)
	send := f.send("", f.illustrated(40, 30))
	first, err := f.client.Post(f.Context(), send)
	f.succeeds(err)
	clear(f.images)
	second, err := f.resume(send)
	if f.succeeds(err); second.ID != first.ID || f.onlyPost().Image == nil {
		t.Errorf("got %+v and %+v", first, second)
	}
}

func TestTelegramKeepsToTheCaptionLimit(t *testing.T) {
	f := start(t, "telegram", nil)
	item := f.illustrated(40, 30)
	receipt := f.post("", item)
	item.Title = strings.Repeat("word ", 400)
	f.edit(receipt, item)
	f.contains(f.onlyPost().Current(), "word…", articleURL)

	f.post("", item)
	if long := f.server.Posts()[1]; long.Image != nil || strings.Contains(long.Text, "…") {
		t.Errorf("a long post should be whole, and have a link preview for a picture: %q", long.Text)
	}
}

func TestTelegramFollowsAGroupThatMoved(t *testing.T) {
	f := start(t, "telegram", nil)
	f.server.SetQuirks(accountstest.Migrated)
	if link := f.post("", article).URL; link != "https://t.me/news/1" {
		t.Errorf("the link is %q", link)
	}
}

func TestTelegramSaysThatAnOldPostStays(t *testing.T) {
	f := start(t, "telegram", nil)
	receipt := f.post("", article)
	f.server.Advance(49 * time.Hour)
	_ = fails[*network.PermanentError](f, f.client.(network.Deleter).Delete(f.Context(), receipt))
}

func TestAWrongDestinationPausesTheAccount(t *testing.T) {
	for kind, wrong := range map[string]map[string]string{
		"telegram": {"chat": "@nowhere"},
		"slack":    {"channel": "C0NONE"},
		"matrix":   {"room": "#nowhere:example.org"},
	} {
		f := start(t, kind, wrong)
		_, err := f.client.Post(f.Context(), f.send("", article))
		_ = fails[*network.AccountError](f, err)
	}
}

func TestDiscordEditsInsideThreads(t *testing.T) {
	for link, settings := range map[string]map[string]string{
		"https://discord.com/channels/8/55/1":  {"thread": "55"},
		"https://discord.com/channels/8/701/1": {"forum": "true"},
	} {
		f := start(t, "discord", settings)
		receipt := f.edit(f.post("", retitled(strings.Repeat("😀 ", 90))), retitled("Second title"))
		if f.contains(f.onlyPost().Current(), "Second title"); receipt.URL != link {
			t.Errorf("the link is %q, want %q", receipt.URL, link)
		}
	}
}

func TestMatrixPlainBodyKeepsTheLink(t *testing.T) {
	f := start(t, "matrix", nil)
	if got, want := f.send(`<a href="{{.url}}">{{.title}}</a>`, retitled("Q&A")).Message.Text, "Q&A\n"+articleURL; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMatrixHasRoomToEditTheLongestPost(t *testing.T) {
	f := start(t, "matrix", nil)
	f.edit(f.post("", article), retitled(strings.Repeat(`"word" `, 20_000)))
	f.contains(f.onlyPost().Current(), "word", articleURL)
}

func TestAnOldNtfyGetsNoEditAsASecondNotification(t *testing.T) {
	f := start(t, "ntfy", nil)
	f.server.SetQuirks(accountstest.IgnoresKeys)
	f.contains(f.edit(f.post("", article), retitled("Second title")).Note, "not edited")
	f.onlyPost()
}
