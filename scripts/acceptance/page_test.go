package acceptance

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
)

func pricing(price, rest string) string {
	return `<!doctype html><title>Pricing</title><main><h1>Plans</h1><p>Pro costs ` + price + ` a month.</p>` + rest + `</main>`
}

func TestAPageIsUpdatedOnlyWhenItsTextChanges(t *testing.T) {
	t.Parallel()
	site, social := rig.NewSite(t), accountstest.Start(t, "mastodon")
	site.Put("/pricing", pricing("$9", `<div class=ad>Buy socks</div>`))
	f := rig.Serve(t, manual+fmt.Sprintf("accounts: [%s]\nautomations: [{id: a, feeds: ['*'], accounts: [social]}]\noutputs: [{id: all, feeds: ['*'], title: All}]", accountOn(social, "social")))
	watch := func(fields string) string {
		return fmt.Sprintf(`{"kind": "page", "url": "%s/pricing", %s}`, site.URL, fields)
	}
	if status, answer := f.Request(http.MethodPut, "/feeds/p", watch(`"selector": "#none"`)); status/100 != 4 || !strings.Contains(answer, "matches nothing") {
		t.Fatalf("a selector that matches nothing: %d %s", status, answer)
	}
	f.Put("/feeds/p", watch(`"selector": "main", "ignore": [".ad"]`))
	f.Sync()
	expectOutput(t, f, "all.xml", "Pricing")

	for body, failure := range map[string]string{
		pricing("<b>$9</b>\n", `<div class=ad>Buy hats</div><script>x(2)</script><input value=7>`): "",
		`<!doctype html><p>Back soon`:  "matches nothing",
		`<!doctype html><main></main>`: "no text",
	} {
		site.Put("/pricing", body)
		result, status := f.Sync(), f.FeedStatus("p")
		if result.Updated != 0 || (result.Failed == 0) != (failure == "") || !strings.Contains(status.Error, failure) {
			t.Errorf("%s gave %+v and the error %q", body, result, status.Error)
		}
	}
	site.Put("/pricing", pricing("$9", `<div class=ad>Buy hats</div>`))
	f.Put("/feeds/p", watch(`"selector": "main p"`))
	f.Sync()
	for _, price := range []string{"$12", "$9", "$12"} {
		site.Put("/pricing", pricing(price, ""))
		f.Sync()
		f.Drain()
	}
	events := f.Items(3)
	expectEvents(t, "ITEMS", events, "updated Pricing", "updated Pricing", "updated Pricing")
	if data := events[0].Data; data.Diff != "@@ -1 +1 @@\n-Pro costs $9 a month.\n+Pro costs $12 a month." || data.Item.URL != site.URL+"/pricing" {
		t.Errorf("the event is %+v", data)
	}
	if posts := social.Posts(); len(posts) != 3 || !strings.Contains(posts[2].Current(), "+Pro costs $12") {
		t.Errorf("the network has %+v", posts)
	}
	if text := expectOutput(t, f, "all.xml", "Pricing").Entries[0].Text(); text != "Pro costs $12 a month." {
		t.Errorf("the output says %q", text)
	}
}

func TestAPushForAPageLeadsToAPoll(t *testing.T) {
	t.Parallel()
	site, hub, f := rig.NewSite(t), rig.NewHub(t), rig.New(t, "")
	topic := site.URL + "/pricing"
	head := fmt.Sprintf(`<!doctype html><link rel=hub href="%s"><link rel=self href="%s">`, hub.URL, topic)
	site.Put("/pricing", head+pricing("$9", ""))
	f.Configure(hubSettings(f.Public()) + fmt.Sprintf(`feeds: [{id: p, kind: page, url: "%s"}]`, topic))
	f.Start()
	hub.Await(topic, 1)
	site.Put("/pricing", head+pricing("$12", ""))
	if !hub.Publish(topic, []byte(pricing("$0", ""))) {
		t.Fatal("the push was not taken")
	}
	if diff := f.Items(1)[0].Data.Diff; !strings.Contains(diff, "+Pro costs $12") {
		t.Errorf("the diff is %q", diff)
	}
}

func TestATokenInAPagesURLIsInNoEvent(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t)
	site.Put("/a1b2c3d4e5f6g7h8i9", `<!doctype html><a href="?more">One</a>`)
	f := rig.Serve(t, manual+fmt.Sprintf(`feeds: [{id: p, kind: page, url: "%s/a1b2c3d4e5f6g7h8i9"}]`, site.URL))
	f.Sync()
	site.Put("/a1b2c3d4e5f6g7h8i9", `<!doctype html><a href="?more">Two</a>`)
	f.Sync()
	if body := string(f.Items(1)[0].JSON()); strings.Contains(body, "a1b2c3") {
		t.Errorf("the event is %s", body)
	}
}

func TestCheckTriesASelectorWithNoServer(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t)
	site.Put("/", pricing("$9", `<p class=ad>Buy socks`))
	stdout, stderr, code := rig.New(t, "").Run("check", site.URL, "--selector", "main p", "--ignore", ".ad")
	if stdout != "Pricing\n\nPro costs $9 a month.\n" || code != 0 {
		t.Errorf("exit %d: %q %s", code, stdout, stderr)
	}
}
