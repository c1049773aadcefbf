package acceptance

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
	"github.com/feedwire/feedwire/shared/calls"
)

// accountOn returns a stand-in server's account, in the form of the file and the API.
func accountOn(server *accountstest.Server, id string) string {
	fields := map[string]string{"id": id, "type": server.Type}
	maps.Copy(fields, server.Settings)
	text, _ := json.Marshal(fields)
	return string(text)
}

func blogToNetwork(blog *rig.Blog, server *accountstest.Server, automation string) string {
	return manual + fmt.Sprintf(`feeds: [{id: blog, url: "%s"}]
accounts: [%s]
automations: [{id: a, feeds: [blog], accounts: [social], %s}]
`, blog.URL, accountOn(server, "social"), automation)
}

func TestNoNetworkGetsAPostTwiceWhateverGoesWrong(t *testing.T) {
	t.Parallel()
	blog, servers := rig.NewBlog(t), map[string]*accountstest.Server{}
	var accounts []string
	for _, kind := range slices.DeleteFunc(accountstest.Kinds(), func(kind string) bool { return strings.HasPrefix(kind, "webhook") }) {
		servers[kind] = accountstest.Start(t, kind)
		accounts = append(accounts, accountOn(servers[kind], kind))
	}
	feedwire := rig.Serve(t, manual+fmt.Sprintf(`feeds: [{id: blog, url: "%s"}]
accounts: [%s]
automations: [{id: a, feeds: [blog], accounts: [%s], template: "{{.title}} {{.url}}"}]
`, blog.URL, strings.Join(accounts, ", "), strings.Join(slices.Collect(maps.Keys(servers)), ", ")))
	feedwire.Sync()

	// The kill comes when every network has taken the first post and not yet said so.
	var holds []*accountstest.Hold
	for _, kind := range slices.Sorted(maps.Keys(servers)) {
		holds = append(holds, servers[kind].HoldAnswer())
	}
	titles := []string{"Apple", "Birch", "Cedar", "Dahlia", "Elder", "Fern", "Gorse"}
	blog.Publish(titles...)
	feedwire.Sync()
	for _, hold := range holds {
		<-hold.Arrived
	}
	feedwire.Kill()
	for i, kind := range slices.Sorted(maps.Keys(servers)) {
		holds[i].Release()
		faults := []accountstest.Fault{accountstest.DropAnswer, accountstest.RateLimit, accountstest.ServerError, accountstest.AcceptThenError, accountstest.NoFault}
		rand.New(rand.NewPCG(5, uint64(i))).Shuffle(len(faults), func(a, b int) { faults[a], faults[b] = faults[b], faults[a] })
		servers[kind].Inject(faults...)
	}
	feedwire.Start()
	feedwire.Drain()

	for kind, server := range servers {
		posts := feedwire.Posts("account=" + kind)
		if len(posts) != len(titles) {
			t.Errorf("%s: %d of %d items have a post", kind, len(posts), len(titles))
		}
		for _, post := range posts {
			copies := len(slices.DeleteFunc(server.Posts(), func(p accountstest.Post) bool { return !strings.Contains(p.Text, post.Title) }))
			if allowed, ended := map[calls.PostState][]int{calls.Posted: {1}, calls.Failed: {0}, calls.Unsure: {0, 1}}[post.State]; !ended || !slices.Contains(allowed, copies) {
				t.Errorf("%s: %s is %s (%s), and the network has it %d times", kind, post.Title, post.State, post.Reason, copies)
			}
		}
	}
}

func TestAPostFollowsItsItem(t *testing.T) {
	t.Parallel()
	blog, server := rig.NewBlog(t), accountstest.Start(t, "mastodon")
	blog.Add(rig.Article{Title: "Archive", Published: time.Now().AddDate(0, 0, -9)}, rig.Article{Title: "Recent", Published: time.Now().AddDate(0, 0, -2)})
	feedwire := rig.Serve(t, blogToNetwork(blog, server, `template: "{{.title}}", import: 7d, remove_deleted: true`))
	var preview struct {
		Items []struct{ Posts []calls.PreviewResult }
	}
	feedwire.Call(http.MethodGet, "/automations/a/preview", "", &preview)
	if len(preview.Items) != 2 || preview.Items[0].Posts[0].Text != "Recent" || len(server.Posts()) > 0 {
		t.Fatalf("preview = %+v, with %d posts on the network", preview, len(server.Posts()))
	}
	for _, change := range []func(){
		func() {},
		func() { blog.Edit("Recent", func(a *rig.Article) { a.Text = "Not part of the post." }) },
		func() { blog.Retitle("Recent", "Mended") },
		func() { blog.Retitle("Archive", "Never posted") },
		func() { blog.Delete("Mended") },
	} {
		change()
		feedwire.Sync()
		feedwire.Drain()
	}
	if posts := server.Posts(); len(posts) != 1 || posts[0].Text != "Recent" || !slices.Equal(posts[0].Edits, []string{"Mended"}) || !posts[0].Deleted {
		t.Errorf("the network has %+v", posts)
	}
	if trash := feedwire.Posts("state=trashed"); len(trash) != 1 || trash[0].Link == "" {
		t.Errorf("the trash has %+v", trash)
	}
}

func TestATriggerAddedLaterCountsTheBaseline(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t), rig.NewReceiver(t)
	blog.Add(rig.Article{Title: "Too old", Published: time.Now().AddDate(0, 0, -9)}, rig.Article{Title: "Due", Published: time.Now().Add(-7*24*time.Hour + time.Second)}, rig.Article{Title: "Young"})
	feedwire := rig.Serve(t, "network: {spacing: 0}\n"+blogToHook(blog, receiver))
	feedwire.Sync()
	feedwire.Put("/automations/reminder", `{"feeds": ["blog"], "accounts": ["hook"], "when": {"after": "7d"}}`)
	receiver.Await(1)
	feedwire.Sync()
	feedwire.Drain()
	expectEvents(t, "the webhook", rig.Events(receiver.Await(1)), "triggered Due")
	expectEvents(t, "ITEMS", feedwire.Items(0))
}

func TestRejectedCredentialsPauseAnAccountUntilItIsResumed(t *testing.T) {
	t.Parallel()
	blog, server := rig.NewBlog(t), accountstest.Start(t, "bluesky")
	feedwire := rig.Serve(t, blogToNetwork(blog, server, "max_per_check: 5"))
	feedwire.Sync()
	server.SetQuirks(accountstest.BadCredentials)
	blog.Publish("First", "Second")
	feedwire.Sync()
	rig.Eventually(t, "the account is paused", func() bool {
		var account struct{ Status calls.AccountStatus }
		feedwire.Call(http.MethodGet, "/accounts/social", "", &account)
		return account.Status.Paused != "" && account.Status.Waiting == 2
	})
	server.SetQuirks(0)
	feedwire.Call(http.MethodPost, "/accounts/social/resume", "", nil)
	feedwire.Drain()
	feedwire.Stop()
	feedwire.Start()
	blog.Publish("Third")
	feedwire.Sync()
	feedwire.Drain()
	if len(server.Posts()) != 3 || server.SignIns() != 1 || strings.Contains(feedwire.Stderr.String(), accountstest.Secret) {
		t.Errorf("%d posts after %d sign-ins", len(server.Posts()), server.SignIns())
	}
}
