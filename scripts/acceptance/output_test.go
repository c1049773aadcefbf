package acceptance

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/feed"
)

// served is an answer from /out.
type served struct {
	status int
	header http.Header
	body   []byte
}

// readOutput sends no token. Headers are names and values in turn.
func readOutput(t *testing.T, f *rig.Feedwire, method, file string, headers ...string) served {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, f.URL+"/out/"+file, nil)
	rig.Must(t, err)
	req.Header.Set("Accept-Encoding", "identity")
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	resp, err := http.DefaultClient.Do(req)
	rig.Must(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	rig.Must(t, err)
	return served{resp.StatusCode, resp.Header, body}
}

func expectOutput(t *testing.T, f *rig.Feedwire, file string, want ...string) *feed.Feed {
	t.Helper()
	answer := readOutput(t, f, http.MethodGet, file)
	parsed, err := feed.Parse(answer.body, feed.Source{})
	if err != nil {
		t.Fatalf("%s: %d %.200s: %v", file, answer.status, answer.body, err)
	}
	var titles []string
	for _, entry := range parsed.Entries {
		titles = append(titles, entry.Title)
	}
	if !slices.Equal(titles, want) {
		t.Fatalf("%s has %.500s, want %.500s", file, fmt.Sprintf("%q", titles), fmt.Sprintf("%q", want))
	}
	return parsed
}

func outputStatus(f *rig.Feedwire, id string) calls.OutputStatus {
	var shown struct{ Status calls.OutputStatus }
	f.Call(http.MethodGet, "/outputs/"+id, "", &shown)
	return shown.Status
}

func outputItems(f *rig.Feedwire, path string) (lines []string) {
	for after, more := "", true; more; more = after != "" {
		var page struct {
			Items []calls.OutputItem
			Next  string
		}
		f.Call(http.MethodGet, "/outputs/"+path+"&limit=2&after="+after, "", &page)
		for _, item := range page.Items {
			lines = append(lines, fmt.Sprintf("%s: %s%s", item.Title, item.Reason, map[bool]string{true: ", orphaned"}[item.Orphaned]))
		}
		after = page.Next
	}
	return lines
}

func planet(blog *rig.Blog) string {
	return fmt.Sprintf("feeds: [{id: blog, url: %q}]\noutputs: [{id: planet, feeds: [blog]}]\n", blog.URL)
}

func TestOutputFollowsItsSource(t *testing.T) {
	t.Parallel()
	blog := rig.NewBlog(t, "One", "Two")
	var replacement atomic.Pointer[string]
	blog.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		body := replacement.Load()
		if body != nil {
			fmt.Fprint(w, *body)
		}
		return body != nil
	})
	f := rig.Serve(t, manual+planet(blog))
	syncWith := func(body *string) {
		replacement.Store(body)
		f.Sync()
	}
	expectOrphans := func(want int) {
		t.Helper()
		if status := outputStatus(f, "planet"); status.Orphans != want {
			t.Fatalf("the status is %+v, want %d orphans", status, want)
		}
	}
	expectOutput(t, f, "planet.xml")
	f.Sync()
	guid := expectOutput(t, f, "planet.xml", "Two", "One").Entries[0].GUID
	blog.Publish("Three")
	blog.Retitle("Two", "Second")
	blog.Delete("One")
	f.Sync()
	for _, file := range []string{"planet.xml", "planet.atom", "planet.json"} {
		if got := expectOutput(t, f, file, "Three", "Second").Entries[1].GUID; got != guid {
			t.Errorf("%s: the guid went from %s to %s", file, guid, got)
		}
	}

	syncWith(new(strings.Replace(string(blog.Document()), "<title>Three", "<title>Undated edit", 1)))
	expectOutput(t, f, "planet.xml", "Undated edit", "Second")
	syncWith(new("not a feed"))
	expectOrphans(0)
	syncWith(new(`<feed xmlns="http://www.w3.org/2005/Atom"><title>The shed</title></feed>`))
	expectOrphans(2)

	// Orphans cannot be fetched again, so they must be in the log.
	before := readOutput(t, f, http.MethodGet, "planet.xml")
	f.Kill()
	rig.Must(t, os.RemoveAll(f.Data+"/badger"))
	f.Start()
	if after := readOutput(t, f, http.MethodGet, "planet.xml"); !bytes.Equal(after.body, before.body) || !bytes.Contains(after.body, []byte("<feedwire:orphaned>")) {
		t.Fatalf("after a crash it is\n%s\nand was\n%s", after.body, before.body)
	}
	f.Put("/outputs/current", `{"feeds": ["blog"], "orphans": "drop"}`)
	expectOutput(t, f, "current.xml")
	syncWith(nil)
	expectOrphans(0)
	expectOutput(t, f, "current.xml", "Three", "Second")
}

func TestOutputByRuleAndByHand(t *testing.T) {
	t.Parallel()
	shed, orchard := rig.NewBlog(t, "Interview 1", "Notes", "Interview 2", "Interview 3"), rig.NewBlog(t, "Pears")
	f := rig.Serve(t, "network: {spacing: 0}")
	f.Put("/feeds/shed", fmt.Sprintf(`{"url": %q, "project": "garden"}`, shed.URL))
	f.Put("/feeds/orchard", fmt.Sprintf(`{"url": %q}`, orchard.URL))
	f.Sync()

	f.Put("/outputs/best", fmt.Sprintf(`{"projects": ["garden"], "filter": "title contains 'Interview'", "limit": 1,
		"include": [{"feed": "orchard", "item": "%[1]sposts/1"}], "exclude": [{"feed": "shed", "item": "%[2]sposts/4"}],
		"overrides": [{"feed": "orchard", "item": "%[1]sposts/1", "title": "Classic", "published": "2001-02-03"}]}`, orchard.Home, shed.Home))
	expectOutput(t, f, "best.xml", "Interview 2", "Classic")
	want := []string{"Interview 3: excluded", "Interview 2: matches the rule", "Notes: past the limit", "Interview 1: past the limit", "Classic: picked"}
	if got := outputItems(f, "best/items?"); !slices.Equal(got, want) {
		t.Errorf("the items are %q", got)
	}
	orchard.Retitle("Pears", "Perry")
	shed.Publish("Interview 4", "More notes")
	f.Sync()
	expectOutput(t, f, "best.xml", "Interview 4", "Classic")

	f.Call(http.MethodDelete, "/feeds/orchard", "", nil)
	expectOutput(t, f, "best.xml", "Interview 4")
	if warnings := outputStatus(f, "best").Validation.Warnings; !slices.ContainsFunc(warnings, func(w calls.Finding) bool { return w.Feed == "orchard" }) {
		t.Errorf("the lost pick is not among %v", warnings)
	}
	f.Call(http.MethodDelete, "/outputs/best", "", nil)
	if status := readOutput(t, f, http.MethodGet, "best.xml").status; status != http.StatusNotFound {
		t.Errorf("a removed output answers %d", status)
	}
}

func TestOutputOverHTTP(t *testing.T) {
	t.Parallel()
	blog := rig.NewBlog(t, "One")
	f := rig.Serve(t, manual+planet(blog))
	f.Sync()
	plain := readOutput(t, f, http.MethodGet, "planet.xml")
	if got := plain.header.Get("Content-Type") + " " + plain.header.Get("Cache-Control"); got != "application/rss+xml; charset=utf-8 public, max-age=180" {
		t.Errorf("the headers are %s", got)
	}
	if head := readOutput(t, f, http.MethodHead, "planet.xml"); len(head.body) > 0 || head.header.Get("Content-Length") != fmt.Sprint(len(plain.body)) {
		t.Errorf("HEAD gave %v", head)
	}
	if part := readOutput(t, f, http.MethodGet, "planet.xml", "Range", "bytes=2-4"); string(part.body) != "xml" {
		t.Errorf("a range gave %q", part.body)
	}
	unzip, err := gzip.NewReader(bytes.NewReader(readOutput(t, f, http.MethodGet, "planet.xml", "Accept-Encoding", "br, gzip;q=0.5").body))
	rig.Must(t, err)
	if body, _ := io.ReadAll(unzip); !bytes.Equal(body, plain.body) {
		t.Errorf("gzip gave %q", body)
	}
	expectConditional := func(want int) {
		t.Helper()
		for condition, validator := range map[string]string{"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"} {
			if got := readOutput(t, f, http.MethodGet, "planet.xml", condition, plain.header.Get(validator)).status; got != want {
				t.Errorf("%s got %d, want %d", condition, got, want)
			}
		}
	}
	blog.SetHead("<rights>Nothing that the output shows</rights>")
	f.Sync()
	expectConditional(http.StatusNotModified)
	blog.Publish("Two")
	f.Sync()
	expectConditional(http.StatusOK)
	if fetches := len(blog.Statuses()); fetches != 3 {
		t.Errorf("three syncs in manual mode made %d fetches", fetches)
	}
}

func TestOutputOfAPrivateFeedNeedsAKey(t *testing.T) {
	t.Parallel()
	open, members := rig.NewBlog(t, "For all"), rig.NewBlog(t, "For members")
	f := rig.Serve(t, manual)
	f.Put("/feeds/open", fmt.Sprintf(`{"url": %q, "project": "club"}`, open.URL))
	f.Put("/outputs/club", `{"projects": ["club"]}`)
	f.Put("/feeds/members", fmt.Sprintf(`{"url": "%s?token=sesame", "project": "club"}`, members.URL))
	f.Sync()
	expectOutput(t, f, "club.xml", "For all")
	if v := outputStatus(f, "club").Validation; v.Valid || v.Faults[0].Feed != "members" {
		t.Errorf("the validation is %+v", v)
	}
	if status, answer := f.Request(http.MethodPut, "/outputs/club", `{"projects": ["club"]}`); status != http.StatusUnprocessableEntity {
		t.Errorf("saving it again got %d %s", status, answer)
	}

	f.Put("/outputs/club", `{"projects": ["club"], "key": "a-long-and-secret-key"}`)
	if _, shown := f.Request(http.MethodPut, "/outputs/club", `{"projects": ["club"], "title": "The key is kept"}`); strings.Contains(shown, "secret-key") {
		t.Errorf("the API shows the key: %s", shown)
	}
	for _, file := range []string{"club.xml", "club.json?key=", "club.atom?key=wrong"} {
		if status := readOutput(t, f, http.MethodGet, file).status; status != http.StatusNotFound {
			t.Errorf("%s answers %d", file, status)
		}
	}
	expectOutput(t, f, "club.xml?key=a-long-and-secret-key", "For members", "For all")
	f.Put("/outputs/club", `{"projects": ["club"], "public": true}`)
	if body := readOutput(t, f, http.MethodGet, "club.atom").body; !bytes.Contains(body, []byte("For members")) || bytes.Contains(body, []byte("sesame")) {
		t.Errorf("made public, it is %s", body)
	}
}

func TestOutputRequestChecksDueSourcesWithoutWaiting(t *testing.T) {
	t.Parallel()
	blog, release := rig.NewBlog(t, "One"), make(chan struct{})
	f := rig.Serve(t, "schedule: {mode: on-request}\nnetwork: {spacing: 0}\n"+planet(blog))
	blog.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		select {
		case <-release:
		case <-r.Context().Done():
		}
		return false
	})
	expectOutput(t, f, "planet.xml")
	close(release)
	rig.Eventually(t, "the source is read", func() bool { return outputStatus(f, "planet").Items == 1 })
}

func TestEveryProcessServesAnOutput(t *testing.T) {
	t.Parallel()
	blog, natsURL := rig.NewBlog(t), rig.NewShardedNATS(t, 16)
	var titles []string
	for i := range 40 { // More than one NATS message holds.
		titles = slices.Insert(titles, 0, fmt.Sprint("Post ", i))
		blog.Add(rig.Article{Title: titles[0], Text: strings.Repeat(titles[0]+" ", 5000)})
	}
	console := rig.Join(t, natsURL, "poller,differ,publisher,console", manual+planet(blog))
	composers := []*rig.Feedwire{rig.Join(t, natsURL, "composer", ""), rig.Join(t, natsURL, "composer", "")}
	for _, f := range append(composers, console) {
		f.Start()
	}
	for _, title := range []string{"Next", "Last"} {
		blog.Publish(title)
		titles = slices.Insert(titles, 0, title)
		console.Sync()
		for _, f := range composers {
			expectOutput(t, f, "planet.xml", titles...)
		}
	}
	for i, f := range composers {
		f.Stop()
		expectOutput(t, composers[1-i], "planet.xml", titles...)
		f.Start()
	}
}
