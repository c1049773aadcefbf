//go:build e2e

package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

const pythonManual = "/usr/share/doc/python3/html/"

func TestThePythonManualGivesExactlyItsEdits(t *testing.T) {
	manual, site, files := os.DirFS(pythonManual), rig.NewSite(t), map[string]string{}
	err := fs.WalkDir(manual, ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(name, ".html") {
			var body []byte
			body, err = fs.ReadFile(manual, name)
			files["/"+name] = string(body)
			site.Put("/"+name, string(body))
		}
		return err
	})
	if err != nil {
		t.Fatalf("%v: run scripts/e2e/install.sh", err)
	}
	edit := func(path, old, replacement string) {
		t.Helper()
		if !strings.Contains(files[path], old) {
			t.Fatalf("%s lacks %q", path, old)
		}
		files[path] = strings.Replace(files[path], old, replacement, 1)
		site.Put(path, files[path])
	}
	f := rig.Serve(t, fmt.Sprintf("schedule: {mode: manual}\nnetwork: {spacing: 0}\nfeeds: [{id: python, kind: site, url: %s/index.html}]", site.URL))
	killMidway := func(query string) {
		stall, reached := rig.Stall(len(files) / 2)
		site.Intercept(stall)
		f.Call(http.MethodPost, "/sync"+query, "", nil)
		rig.Eventually(t, "the walk is half done", reached)
		f.Kill()
		site.Intercept(nil)
		f.Start()
		f.Sync()
	}

	killMidway("")
	fetched := slices.DeleteFunc(site.Requests(), func(path string) bool { return files[path] == "" })
	distinct := len(slices.Compact(slices.Sorted(slices.Values(fetched))))
	t.Logf("%d of %d files are linked to; walking them took %d requests", distinct, len(files), len(fetched))
	if pages := f.FeedStatus("python").Items; pages != distinct || pages < len(files)*95/100 {
		t.Fatalf("%d pages are watched", pages)
	}

	const main = `role="main">`
	for path, body := range files { // A new theme and a new build, with the same words.
		body = strings.ReplaceAll(strings.ReplaceAll(body, "<p>", "<p class=\"restyled\">\n"), "</head>", "<script>build(2)</script></head>")
		files[path] = strings.ReplaceAll(body, "Please donate.", "Please give.")
		site.Put(path, files[path])
	}
	edit("/about.html", main, main+"<p>A first sentence.</p>")
	edit("/library/zlib.html", "data compression", "data squeezing")
	edit("/tutorial/index.html", main, main+`<a href="added.html">Added</a>`)
	site.Page("/tutorial/added.html", "A chapter that was added.")
	site.Put("/library/uuid.html", "")
	killMidway("?full=true")
	f.Refresh("python")
	f.Refresh("python")

	var got []string
	for _, e := range f.Items(5) {
		got = append(got, string(e.Kind())+" "+strings.TrimPrefix(e.Data.Item.URL, site.URL))
		if strings.HasSuffix(e.Data.Item.URL, "zlib.html") && (!strings.Contains(e.Data.Diff, "data squeezing") || len(e.Data.Diff) > 1000) {
			t.Errorf("the diff is\n%s", e.Data.Diff)
		}
	}
	want := []string{"deleted /library/uuid.html", "new /tutorial/added.html", "updated /about.html", "updated /library/zlib.html", "updated /tutorial/index.html"}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("the events are %q\nwant %q", got, want)
	}
}
