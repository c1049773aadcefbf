//go:build e2e

package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/nats-io/nats.go"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

const onlyOnSync = "schedule: {mode: manual}\nnetwork: {spacing: 0}\n"

func getSignedIn(ctx context.Context, t testing.TB, url string) *http.Response {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	rig.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+rig.Token)
	resp, err := http.DefaultClient.Do(request)
	rig.Must(t, err)
	if resp.StatusCode != http.StatusOK {
		t.Fatalf("%s answers %s", url, resp.Status)
	}
	return resp
}

func TestConsoleEventsResumeAndStepOverJunk(t *testing.T) {
	blog := rig.NewBlog(t)
	feedwire := rig.Serve(t, onlyOnSync+fmt.Sprintf("feeds: [{id: blog, url: %q}]", blog.URL))
	feedwire.Sync()
	blog.Publish("First", "Second")
	feedwire.Sync()
	feedwire.Items(2)
	reader, err := nats.Connect(feedwire.NATSURL)
	rig.Must(t, err)
	defer reader.Close()
	rig.Must(t, reader.PublishRequest("$JS.API.INFO", "feedwire.items.blog.new", nil))
	feedwire.Items(3)

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	for _, c := range []struct{ query, publish, want string }{{"after=1", "Third", "Second Third "}, {"feed=blog", "Fourth", "Fourth "}} {
		resp := getSignedIn(ctx, t, feedwire.URL+"/api/v1/events?"+c.query)
		blog.Publish(c.publish)
		feedwire.Sync()
		got := ""
		for lines := bufio.NewScanner(resp.Body); !strings.Contains(got, c.publish) && lines.Scan(); {
			if data, isData := strings.CutPrefix(lines.Text(), "data: "); isData {
				var e event.Event
				rig.Must(t, json.Unmarshal([]byte(data), &e))
				got += e.Data.Item.Title + " "
			}
		}
		if rig.Must(t, resp.Body.Close()); got != c.want {
			t.Errorf("%s gave %q, want %q", c.query, got, c.want)
		}
	}
}

func TestConsoleRoutesTryThingsWithoutSavingThem(t *testing.T) {
	blog, receiver := rig.NewBlog(t, "One", "Two"), rig.NewReceiver(t)
	feedwire := rig.Serve(t, onlyOnSync+"accounts: ["+receiver.Account("hook")+"]")
	page := fmt.Sprintf(`{"url": %q}`, blog.Home)
	var report feed.Report
	if feedwire.Call(http.MethodPost, "/check", page, &report); report.FoundAt != blog.URL || len(report.Items) != 2 {
		t.Errorf("the check gave %+v", report)
	}
	var added struct{ ID string }
	for _, want := range []int{http.StatusCreated, http.StatusOK} {
		status, answer := feedwire.Request(http.MethodPost, "/feeds", page)
		if rig.Must(t, json.Unmarshal([]byte(answer), &added)); status != want {
			t.Errorf("adding the feed gave %d, want %d", status, want)
		}
	}
	fetches := len(blog.Statuses())
	_, preview := feedwire.Request(http.MethodPost, "/preview", `{"feeds": ["*"], "accounts": ["hook"], "filter": "title == 'Two'", "template": "Say {{.title}}"}`)
	if !strings.Contains(preview, "Say Two") || strings.Contains(preview, "Say One") || len(blog.Statuses()) != fetches {
		t.Errorf("after %d more fetches, the preview is %s", len(blog.Statuses())-fetches, preview)
	}
	for action, listed := range map[string]bool{"pause": true, "resume": false} {
		feedwire.Call(http.MethodPost, "/feeds/"+added.ID+"/"+action, "", nil)
		if _, paused := feedwire.Request(http.MethodGet, "/feeds?health=paused", ""); strings.Contains(paused, added.ID) != listed {
			t.Errorf("after %s, the paused feeds are %s", action, paused)
		}
	}
	if status, _ := feedwire.Request(http.MethodPost, "/accounts/hook/disable", ""); status != http.StatusConflict {
		t.Errorf("disabling the file's account gave %d", status)
	}
}

func TestConsoleImportsAList(t *testing.T) {
	blog := rig.NewBlog(t)
	b := newBrowser(t, rig.Serve(t, onlyOnSync))
	b.signIn()
	b.press("Feeds")
	b.press("Import")
	list := written(t, "list.txt", blog.URL+"\n"+blog.URL+"\nftp://127.0.0.1/feed\n")
	ask(b, chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{list}))
	b.press("Import")
	b.expect("main", "Added 1 feed; 1 watched already, 1 not usable", "Line 3")
}

func TestConsoleFormsKeepWhatTheyWereNotAskedToChange(t *testing.T) {
	blog, receiver := rig.NewBlog(t, "One"), rig.NewReceiver(t)
	feedwire := rig.Serve(t, "")
	b := newBrowser(t, feedwire)
	b.signIn()
	for _, c := range []struct{ path, page, button, fields string }{
		{"/settings", "", "Save", `{"schedule": {"mode": "manual", "max": "2d"}, "network": {"spacing": "0s", "hosts": {"a.example": {"spacing": "1m"}}}}`},
		{"/feeds/blog", "/edit", "Save", `{"url": "` + blog.URL + `", "every": "37m", "private": false, "paused": true, "auth": {"username": "me", "password": "p"}, "headers": {"X": "y"}}`},
		{"/feeds/site", "/edit", "Save", `{"url": "` + blog.Home + `", "kind": "site", "depth": 0, "max_pages": 1000000, "ignore": [".a, .b", "nav"]}`},
		{"/accounts/hook", "", "Save and test", `{"type": "webhook", "url": "` + receiver.URL + `?k=1", "secret": "` + rig.Secret + `", "spacing": "5m", "disabled": true}`},
		{"/automations/all", "", "Save", `{"feeds": ["blog"], "accounts": ["hook"], "events": ["new"], "import": "7d", "max_per_check": 0, "template": "\n<b>{{.title}}</b>\n\n{{.url}}"}`},
		{"/outputs/all", "/edit", "Save", `{"include": [{"feed": "blog", "item": "a b"}], "overrides": [{"feed": "blog", "item": "c", "episode": 3}], "key": "k", "cache": "0s"}`},
	} {
		var before, after map[string]any
		feedwire.Call(http.MethodPut, c.path+"?check=false", c.fields, &before)
		b.open(c.path + c.page)
		b.press(c.button)
		b.expect("#notice", "Saved")
		feedwire.Call(http.MethodGet, c.path, "", &after)
		for _, volatile := range []string{"updated", "status"} {
			delete(before, volatile)
			delete(after, volatile)
		}
		if !reflect.DeepEqual(before, after) {
			t.Errorf("saving %s turned\n%v into\n%v", c.path, before, after)
		}
	}
}
