//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
)

const markupTitle = `Seeds <script>throw 1</script> & <img src=x>`

func TestConsoleTakesANewcomerFromAnAddressToAPost(t *testing.T) {
	blog, mastodon := rig.NewBlog(t, "Sowing beans", "Mending the gate", "Sowing peas"), accountstest.Start(t, "mastodon")
	feedwire := rig.Serve(t, "network: {spacing: 0}")
	b := newBrowser(t, feedwire)
	b.open("/")
	b.fill("token", "a guess")
	b.press("Sign in")
	b.expect("main", "That is not the token")
	b.fill("token", rig.Token)
	b.press("Sign in")

	b.fill("url", mastodon.URL)
	b.press("Start")
	b.press("Check and continue")
	b.expect("#url-note", "The feed check failed")
	b.fill("url", blog.Home)
	b.choose("import", "7d")
	b.press("Check and continue")

	b.expect("#preview", "3 of 3")
	b.fill("filter", `titel contains "Sowing"`)
	b.press("Continue")
	b.expect("#filter-note", "titel")
	b.fill("filter", `title contains "Sowing"`)
	b.expect("#preview", "2 of 3")
	b.press("Continue")

	b.press("Continue")
	b.expect("#accounts-note", "at least one account")
	b.press("Mastodon")
	b.fill("url", mastodon.URL)
	b.fill("token", "mistyped")
	b.press("Save and test")
	b.expect("#notice", "its test failed")
	b.fill("token", accountstest.Secret)
	b.press("Save and test")
	b.expect("#notice", "it works")
	b.press("Continue")

	b.fill("template", "Fresh: ")
	ask(b, chromedp.Click(`//button[.="{{.title}}"]`))
	b.expect(".post", "Fresh: Sowing peas", "18 of ")
	b.press("Back")
	b.press("Continue")
	if len(mastodon.Posts()) > 0 {
		t.Fatal("the preview posted")
	}
	b.press("Start posting")
	b.expect("#journal", "Sowing beans", "Sowing peas", "posted")
	feedwire.Drain()
	if posts := mastodon.Posts(); len(posts) != 2 || posts[0].Text != "Fresh: Sowing beans" || posts[1].Text != "Fresh: Sowing peas" {
		t.Fatalf("the network got %+v", posts)
	}

	b.open("/")
	blog.Publish(markupTitle)
	feedwire.Sync()
	b.expect("#events", markupTitle)

	b.press("Sign out")
	b.open("/feeds")
	b.expect("main", "Admin token")
}

func TestConsoleRetriesAnUnsurePost(t *testing.T) {
	blog, discord := rig.NewBlog(t), accountstest.Start(t, "discord")
	feedwire := rig.Serve(t, fmt.Sprintf(`
network: {spacing: 0}
feeds: [{id: blog, url: %q}]
accounts: [{id: chat, type: discord, url: %q}]
automations: [{id: all, feeds: [blog], accounts: [chat]}]`, blog.URL, discord.Settings["url"]))
	feedwire.Sync()
	discord.Inject(accountstest.DropRequest)
	blog.Publish("Lost")

	b := newBrowser(t, feedwire)
	b.signIn()
	b.open("/feeds/blog")
	b.press("Sync now")
	b.expect("#notice", "1 new")
	feedwire.Drain()
	b.open("/posts?state=unsure")
	b.press("Retry: Lost")
	feedwire.Drain()
	if posts := discord.Posts(); len(posts) != 1 || !strings.Contains(posts[0].Text, "Lost") {
		t.Fatalf("the network got %+v", posts)
	}
	b.open("/feeds/blog/items")
	b.expect("tbody tr", "Lost", "posted")
	b.open("/feeds/blog/edit")
	b.expect("main", "read-only here")
}

func TestConsoleEditsAnOutput(t *testing.T) {
	blog := rig.NewBlog(t, "Interview: Ann", "Interview: Bo", "Notes")
	feedwire := rig.Serve(t, "network: {spacing: 0}")
	b := newBrowser(t, feedwire)
	b.signIn()
	b.press("Add a feed")
	b.fill("url", blog.URL)
	b.fill("id", "shed")
	b.press("Check and add")

	b.press("Outputs")
	b.press("New output")
	b.fill("id", "best")
	b.fill("feeds", "shed")
	b.fill("filter", `title contains "Interview"`)
	b.press("Save")
	b.press("Pick: Notes")
	b.press("Take out: Interview: Bo")
	b.press("Override: Interview: Ann")
	b.fill("title", "Encore")
	b.fill("published", "soon")
	b.press("Save")
	b.expect("#published-note", "not a date")
	b.fill("published", "2026-03-06")
	b.press("Save")
	b.open("/outputs/best/edit")
	b.fill("title", "The best")
	b.press("Save")
	b.expect("main", "The best", "overridden", "2 items")

	resp, err := http.Get(feedwire.URL + "/out/best.xml")
	rig.Must(t, err)
	defer resp.Body.Close()
	served, err := io.ReadAll(resp.Body)
	rig.Must(t, err)
	for title, want := range map[string]bool{"The best": true, "Encore": true, "Notes": true, "Interview: Bo": false, "Interview: Ann": false} {
		if strings.Contains(string(served), "<title>"+title+"<") != want {
			t.Errorf("%q should be there: %v\n%s", title, want, served)
		}
	}
}
