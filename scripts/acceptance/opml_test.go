package acceptance

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func TestImportAndExport(t *testing.T) {
	t.Parallel()
	list := filepath.Join(t.TempDir(), "reader.opml")
	rig.Must(t, os.WriteFile(list, []byte(`<opml><body>
<outline text="C++"><outline xmlUrl="https://a.example/feed"/><outline xmlUrl="http://A.example/feed#top"/></outline>
<outline text="C#"><outline xmlUrl="https://me:hunter2@b.example/feed"/></outline>
<outline xmlUrl="gopher://c.example/"/>
<outline text="Cafés"><outline xmlUrl="https://a.example/other?token=hunter3"/></outline>
</body></opml>`), 0o600))
	o := operator{t, rig.Serve(t, manual)}
	o.fails("feeds import --dry-run "+list, "Would add 3 feeds")
	o.fails("feeds import "+list, "Added 3 feeds, skipping 1 duplicate", "line 4: the URL must start with",
		`"C++" is project c.`, `"C#" is project c-`, `"Cafés" is project cafes.`)
	o.fails("feeds import "+list, "Added 0 feeds, skipping 4 duplicates")
	o.runs("feeds show b-example", "auth.username")

	exported := o.runs("feeds export", "Left out 1", "https://b.example/feed")
	if strings.Contains(exported, "hunter") {
		t.Errorf("the export holds a credential:\n%s", exported)
	}
	other := operator{t, rig.Serve(t, manual)}
	other.fw.Call(http.MethodPost, "/import", exported, nil)
	if again := other.runs("feeds export"); again != exported {
		t.Errorf("exported\n%s\nand after importing that\n%s", exported, again)
	}
}

// serveWithFeeds has fetching switched off, so the feeds' hosts need not exist.
func serveWithFeeds(b *testing.B, count int) *rig.Feedwire {
	var list strings.Builder
	list.WriteString("<opml><body>\n")
	for i := range count {
		fmt.Fprintf(&list, `<outline type="rss" text="Blog %d" category="group-%d" xmlUrl="https://blog%[1]d.example/feed.xml"/>`+"\n", i, i/200)
	}
	list.WriteString("</body></opml>")
	fw := rig.Serve(b, manual)
	fw.Call(http.MethodPost, "/import", list.String(), nil)
	return fw
}

func BenchmarkLists(b *testing.B) {
	for _, count := range []int{1000, 100_000} {
		fw := serveWithFeeds(b, count)
		for _, path := range []string{
			"/feeds", "/feeds?after=blog8", "/feeds?project=group-4", "/feeds?q=blog999.", "/feeds?health=failing", "/feeds/blog7-example",
			"/status", "/journal", "/posts", "/accounts",
		} {
			fw.Call(http.MethodGet, path, "", nil) // The first after a change builds the index.
			b.Run(fmt.Sprint(count, path), func(b *testing.B) {
				for b.Loop() {
					fw.Call(http.MethodGet, path, "", nil)
				}
			})
		}
		fw.Kill()
	}
}
