package acceptance

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/shared/calls"
)

// submit posts a console form, or with nil gets its page, and returns the page that this leads to.
func submit(t *testing.T, f *rig.Feedwire, path string, form url.Values) string {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, f.URL+path, strings.NewReader(form.Encode()))
	rig.Must(t, err)
	if form == nil {
		req.Method = http.MethodGet
	}
	req.Header.Set("Authorization", "Bearer "+rig.Token)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	resp, err := http.DefaultClient.Do(req)
	rig.Must(t, err)
	defer resp.Body.Close()
	page, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode != http.StatusOK {
		t.Errorf("%s answers %s: %v", path, resp.Status, err)
	}
	return string(page)
}

// itemsByTitle gives the query by which the console's page names each item of an output.
func itemsByTitle(f *rig.Feedwire, output string) map[string]string {
	var page struct{ Items []calls.OutputItem }
	f.Call(http.MethodGet, "/outputs/"+output+"/items", "", &page)
	queries := map[string]string{}
	for _, item := range page.Items {
		queries[item.Title] = url.Values{"feed": {item.Feed}, "item": {item.ID}}.Encode()
	}
	return queries
}

func TestConsoleChangesAnItemThatTheOutputNamesByGUID(t *testing.T) {
	t.Parallel()
	blog := rig.NewBlog(t, "One", "Two")
	blog.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		fmt.Fprint(w, strings.ReplaceAll(string(blog.Document()), "<id>"+blog.Home, "<id>urn:"))
		return true
	})
	f := rig.Serve(t, manual+fmt.Sprintf("feeds: [{id: blog, url: %q}]", blog.URL))
	f.Put("/outputs/best", `{"feeds": ["blog"], "exclude": [{"feed": "blog", "item": "urn:posts/1"}],
		"overrides": [{"feed": "blog", "item": "urn:posts/2", "title": "Encore"}]}`)
	f.Sync()
	expectOutput(t, f, "best.xml", "Encore")
	items := itemsByTitle(f, "best")
	if page := submit(t, f, "/outputs/best/override?"+items["Encore"], nil); !strings.Contains(page, `value="Encore"`) {
		t.Error("the form does not show the override")
	}
	for _, item := range items {
		submit(t, f, "/outputs/best/pick?"+item, url.Values{"to": {"in"}})
		submit(t, f, "/outputs/best/override?"+item, url.Values{"title": {"Changed"}})
	}
	expectOutput(t, f, "best.xml", "Changed", "Changed")
}

func TestConsoleEditsAtOnceAllCount(t *testing.T) {
	t.Parallel()
	blog := rig.NewBlog(t, strings.Fields("a b c d e f g h")...)
	f := rig.Serve(t, manual+fmt.Sprintf("feeds: [{id: blog, url: %q}]", blog.URL))
	f.Put("/outputs/best", `{"feeds": ["blog"]}`)
	f.Sync()
	expectOutput(t, f, "best.xml", strings.Fields("h g f e d c b a")...)
	var editing sync.WaitGroup
	for _, item := range itemsByTitle(f, "best") {
		editing.Go(func() { submit(t, f, "/outputs/best/pick?"+item, url.Values{"to": {"out"}}) })
	}
	editing.Wait()
	expectOutput(t, f, "best.xml")
}

func TestAPIRefusesABodyThatIsNotOneObject(t *testing.T) {
	t.Parallel()
	f := rig.Serve(t, "")
	f.Put("/settings", `{"schedule": {"mode": "manual"}}`)
	for _, body := range []string{"", "null", "[]", "{} {}", "{}}", "{}]"} {
		if status, answer := f.Request(http.MethodPut, "/settings", body); status != http.StatusBadRequest {
			t.Errorf("%q gives %d: %s", body, status, answer)
		}
	}
	if _, settings := f.Request(http.MethodGet, "/settings", ""); !strings.Contains(settings, "manual") {
		t.Errorf("the settings are now %s", settings)
	}
}
