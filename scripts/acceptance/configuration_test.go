package acceptance

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func TestEverythingCanBeSetUpThroughTheAPI(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t, "Old"), rig.NewReceiver(t)
	feedwire := rig.Serve(t, "")
	feedwire.Put("/settings", `{"schedule": {"mode": "manual"}, "network": {"spacing": "0s"}}`)
	feedwire.Put("/feeds/blog", fmt.Sprintf(`{"url": %q, "auth": {"bearer": "hush-feed"}}`, blog.Home))
	feedwire.Put("/accounts/hook", fmt.Sprintf(`{"type": "webhook", "url": %q, "secret": %q}`, receiver.URL, rig.Secret))
	feedwire.Put("/automations/all", `{"feeds": ["blog"], "accounts": ["hook"], "template": "Read {{.title}}"}`)
	// What the API shows can be sent back, and the secrets that it leaves out are kept.
	var shown string
	for _, path := range []string{"/feeds/blog", "/accounts/hook", "/automations/all", "/settings"} {
		_, body := feedwire.Request(http.MethodGet, path, "")
		feedwire.Put(path, body)
		shown += body
	}
	feedwire.Sync()
	blog.Publish("News")
	feedwire.Sync()
	if text := receiver.Await(1)[0].Event.Data.Text; text != "Read News" {
		t.Errorf("data.text = %q", text)
	}

	for _, c := range []struct {
		method, path, body string
		status             int
		detail             string
	}{
		{"PUT", "/feeds/blog", `{"url": "https://localhost/other"}`, 422, "fixed once"},
		{"PUT", "/feeds/broken", fmt.Sprintf(`{"url": %q}`, receiver.URL[:strings.LastIndex(receiver.URL, ":")]+":1/"), 422, "refused the connection"},
		{"PUT", "/feeds/Blog", `{"url": "https://localhost/"}`, 422, `"field":"id"`},
		{"PUT", "/automations/a", `{"feeds": ["blog"], "accounts": ["nobody"]}`, 422, `"field":"accounts"`},
		{"PUT", "/automations/a", `{"feeds": ["blog"], "accounts": ["hook"], "filter": "titel == 1"}`, 422, `"field":"filter"`},
		{"PUT", "/accounts/a", `{"type": "webhook", "url": "http://localhost/", "colour": "red"}`, 422, `"field":"colour"`},
		{"PUT", "/accounts/a", `[]`, 400, "JSON object"},
		{"DELETE", "/accounts/hook", "", 409, `automation \"all\"`},
		{"POST", "/feeds/nothing/sync", "", 404, "does not exist"},
		{"GET", "/feeds?limit=0", "", 422, `"field":"limit"`},
		{"DELETE", "/automations/all", "", 204, ""},
		{"GET", "/automations/all", "", 404, "does not exist"},
	} {
		if status, body := feedwire.Request(c.method, c.path, c.body); status != c.status || !strings.Contains(body, c.detail) {
			t.Errorf("%s %s: %d %s; want %d with %s", c.method, c.path, status, body, c.status, c.detail)
		}
	}

	feedwire.Stop()
	everything := shown + feedwire.Stdout.String() + feedwire.Stderr.String()
	rig.Must(t, filepath.WalkDir(filepath.Join(feedwire.Data, "nats"), func(path string, _ fs.DirEntry, err error) error {
		stored, _ := os.ReadFile(path)
		everything += string(stored)
		return err
	}))
	for _, secret := range []string{"hush-feed", strings.TrimPrefix(rig.Secret, "whsec_"), rig.Token} {
		if strings.Contains(everything, secret) {
			t.Errorf("%s was shown, logged or stored in the clear", secret)
		}
	}
}

func TestReloadingTheFile(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t, "Old"), rig.NewReceiver(t)
	config := manual + blogToHook(blog, receiver)
	feedwire := rig.Serve(t, config)
	feedwire.Sync()
	if status, body := feedwire.Request(http.MethodDelete, "/feeds/blog", ""); status != http.StatusConflict {
		t.Errorf("deleting a feed of the file: %d %s", status, body)
	}
	reload := func(config, logged string) {
		t.Helper()
		before := len(feedwire.Stderr.String())
		feedwire.Configure(config)
		feedwire.Signal(syscall.SIGHUP)
		rig.Eventually(t, "it logs "+logged, func() bool { return strings.Contains(feedwire.Stderr.String()[before:], logged) })
	}

	reload(manual+"feeds:\n  - id: blog\n    ulr: x\n", "line 5: ulr: unknown key")
	blog.Publish("Kept running")
	feedwire.Sync()
	feedwire.Drain()
	reload(manual, "reloaded")
	if result := feedwire.Sync(); result.Feeds != 0 {
		t.Errorf("a removed feed was checked: %+v", result)
	}
	blog.Publish("While removed")
	reload(config, "reloaded")
	feedwire.Sync()
	expectEvents(t, "the webhook", rig.Events(receiver.Await(2)), "new Kept running", "new While removed")
}

func TestWhatStopsAStartIsOneLineWithTheCure(t *testing.T) {
	t.Parallel()
	running := rig.Serve(t, "")
	natsAddress := running.NATSURL[strings.LastIndex(running.NATSURL, "@")+1:]
	used := rig.Serve(t, manual)
	used.Stop()
	used.Env = append(used.Env, "FEEDWIRE_KEY=another")
	for _, c := range []struct {
		feedwire *rig.Feedwire
		args     []string
		cure     string
	}{
		{running, nil, "--data"},
		{rig.New(t, ""), []string{"--listen", strings.TrimPrefix(running.URL, "http://")}, "--listen"},
		{rig.New(t, ""), []string{"--nats-listen", natsAddress}, "--nats-listen"},
		{rig.New(t, ""), []string{"--nats", running.NATSURL}, "FEEDWIRE_KEY"},
		{rig.New(t, ""), []string{"--only", "diffr"}, "differ"},
		{rig.New(t, `feeds: [{id: a, url: "${NOT_SET_ANYWHERE}"}]`), nil, "line 1: the environment variable NOT_SET_ANYWHERE"},
		{used, nil, "FEEDWIRE_KEY"},
	} {
		_, stderr, code := c.feedwire.Run(append([]string{"serve"}, c.args...)...)
		if code == 0 || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, c.cure) {
			t.Errorf("serve %v: exit %d, %q; want one line with %s", c.args, code, stderr, c.cure)
		}
	}
}
