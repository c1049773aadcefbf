//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
)

var screenshots = flag.String("screenshots", "", "a folder in which to save a picture of every page")

const draft = "/new/automation?feeds=shed&events=new&accounts=toots&accounts=hook&id=announce-2&step="

func TestConsolePagesAreAccessibleAndFitTheScreen(t *testing.T) {
	axe, err := os.ReadFile(installed(t, "browser/node_modules/axe-core/axe.min.js"))
	rig.Must(t, err)
	feedwire := rig.Serve(t, "")
	feedwire.Put("/settings", `{"network": {"spacing": "0s"}}`)
	b := newBrowser(t, feedwire)
	inspect := func(prefix string, paths ...string) {
		for _, path := range paths {
			b.open(path)
			ask(b, chromedp.Evaluate[bool](string(axe)+"\n;true"))
			name := strings.NewReplacer("/", "-", "?", "-", "=", "-", "&", "-", `"`, "").Replace(strings.Replace(path, draft, "/step-", 1))
			b.inspect(prefix + name)
		}
	}
	inspect("open", "/login")
	b.signIn()
	inspect("empty", "/", "/feeds", "/automations", "/accounts", "/outputs", "/posts", "/journal", "/trash", "/feeds/missing")
	furnish(t, feedwire)
	inspect("full", "/", "/feeds", "/feeds/shed", "/feeds/shed/items", "/feeds/shed/edit", "/feeds/members", "/new/feed", "/new/feeds",
		"/automations", "/automations/announce", "/new/automation", draft+`1&filter=title+contains+"ing"`, draft+"2", draft+"3",
		"/accounts", "/accounts/toots", "/new/account", "/new/account?type=mastodon",
		"/outputs", "/outputs/best-of", "/outputs/best-of/edit", "/outputs/best-of/override?feed=shed&item=x",
		"/posts", "/journal", "/trash", "/settings")
}

// inspect checks the open page on a wide and a narrow screen, one light and one dark. Pictures take all four.
func (b *browser) inspect(name string) {
	const seriousFaults = `axe.run({resultTypes: ['violations']}).then(({violations}) => violations
		.filter(v => v.impact === 'serious' || v.impact === 'critical')
		.map(v => v.id + ' at ' + v.nodes.map(n => n.target).join(', ')))`
	if strings.Contains(b.text("h1"), "Error") {
		b.t.Errorf("%s: %s", name, b.text("main"))
	}
	for _, view := range []struct {
		width  int64
		scheme string
		audit  bool
	}{{1280, "light", true}, {375, "dark", true}, {375, "light", false}, {1280, "dark", false}} {
		if !view.audit && *screenshots == "" {
			continue
		}
		ask(b, chromedp.EmulateViewport(view.width, 800))
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: view.scheme}},
		})
		rig.Must(b.t, err)
		shown := fmt.Sprintf("%d-%s-%s", view.width, view.scheme, name)
		if *screenshots != "" {
			rig.Must(b.t, os.WriteFile(filepath.Join(*screenshots, shown+".png"), ask(b, chromedp.FullScreenshot(100)), 0o600))
		}
		if !view.audit {
			continue
		}
		if faults := ask(b, chromedp.Evaluate[[]string](seriousFaults, chromedp.EvalAwaitPromise)); len(faults) > 0 {
			b.t.Errorf("%s: %q", shown, faults)
		}
		if ask(b, chromedp.Evaluate[bool]("document.documentElement.scrollWidth > innerWidth")) {
			b.t.Errorf("%s scrolls sideways", shown)
		}
	}
}

// furnish fills a feedwire with invented feeds, and posts in every state.
func furnish(t *testing.T, feedwire *rig.Feedwire) {
	blogs := map[string]*rig.Blog{}
	for id, about := range map[string]struct{ title, project, every string }{
		"shed": {"The Potting Shed", "garden", ""}, "orchard": {"Orchard Notes", "garden", "20m"}, "harbour": {"Harbour Gazette", "news", "5m"},
		"releases": {"Lantern release notes", "software", "45m"}, "members": {"Members’ letter", "news", ""}, "tides": {"Tide Tables Weekly", "news", ""},
	} {
		blog := rig.NewBlog(t)
		blog.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			_, _ = w.Write([]byte(strings.Replace(string(blog.Document()), "The shed", about.title, 1)))
			return true
		})
		for day, title := range []string{"Pruning", "A bench from old pallets", "Composting", "First frost", "Saving seed", "Mulching", "Rain barrels", "Grafting"} {
			published := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 3*day-25).Add(time.Duration(8+day%3) * time.Hour)
			blog.Add(rig.Article{Title: title, Published: published})
		}
		blogs[id] = blog
		feedwire.Put("/feeds/"+id, fmt.Sprintf(`{"url": %q, "project": %q, "every": %q, "auth": {"bearer": "x"}}`, blog.URL, about.project, about.every))
	}
	discord := accountstest.Start(t, "discord")
	for id, server := range map[string]*accountstest.Server{"toots": accountstest.Start(t, "mastodon"), "chat": discord, "hook": accountstest.Start(t, "webhook")} {
		settings := map[string]string{"type": server.Type}
		maps.Copy(settings, server.Settings)
		body, _ := json.Marshal(settings)
		feedwire.Put("/accounts/"+id, string(body))
	}
	feedwire.Put("/automations/announce", `{"projects": ["garden"], "accounts": ["toots"], "filter": "title != 'Site notice'", "template": "New on {{.feed.title}}: {{.title}} {{.url}}"}`)
	feedwire.Put("/automations/releases", `{"feeds": ["releases"], "accounts": ["chat", "hook"]}`)
	feedwire.Put("/outputs/best-of", `{"feeds": ["shed"], "title": "The best of the garden", "filter": "title contains 'ing'", "podcast": true, "public": true}`)
	feedwire.Sync()
	for id, status := range map[string]int{"members": http.StatusUnauthorized, "tides": http.StatusNotFound} {
		blogs[id].Intercept(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(status); return true })
	}
	discord.Inject(accountstest.DropRequest)
	for _, change := range []func(){
		func() { blogs["shed"].Publish(markupTitle, "Site notice", "A draft") },
		func() { blogs["shed"].Delete("A draft") },
		func() { blogs["harbour"].Publish("Ferry timetable for spring", "The lighthouse reopens") },
		func() {},
		func() { blogs["releases"].Publish("Lantern 2.4 is out") },
		func() { blogs["orchard"].Publish("Quinces, at last"); blogs["shed"].Publish("Sowing broad beans") },
		func() { blogs["orchard"].Retitle("Quinces, at last", "Quinces and medlars, at last") },
	} {
		change()
		feedwire.Sync()
		feedwire.Drain()
	}
}
