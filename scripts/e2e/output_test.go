//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/shared/calls"
)

// Each prints a reading as JSON. Debian's Python is the one that has Debian's packages.
const (
	debianPython  = "/usr/bin/python3"
	feedparser    = `import feedparser,json,sys; d=feedparser.parse(sys.argv[1]); print(json.dumps({"Complaint":str(d.get("bozo_exception","")),"Titles":[e.get("title","") for e in d.entries],"Files":sum(bool(e.enclosures) for e in d.entries)}))`
	podcastparser = `import podcastparser,json,sys,urllib.request as r; e=podcastparser.parse(sys.argv[1],r.urlopen(sys.argv[1]))["episodes"]; print(json.dumps({"Titles":[x["title"] for x in e],"Files":sum(bool(x["enclosures"]) for x in e)}))`
)

const hostileTitle = `Q&A: x < y, Vec<T> ]]> "quoted" <![CDATA[ </item> end`

func samplePodcast(name string, titles ...string) *fstest.MapFile {
	body := `<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:podcast="https://podcastindex.org/namespace/1.0"><channel><title>` + name + `</title>`
	for i, title := range titles {
		body += fmt.Sprintf(`<item><guid>%d</guid><title>%s</title><description>Notes on %[2]s</description><pubDate>0%[1]d Mar 2026 09:00:00 GMT</pubDate>
			<enclosure url="https://%[3]s.example/%[1]d.mp3" length="1000" type="audio/mpeg"/><itunes:duration>30:00</itunes:duration>
			<podcast:transcript url="https://%[3]s.example/%[1]d.vtt" type="text/vtt"/></item>`, i+1, title, name)
	}
	return &fstest.MapFile{Data: []byte(body + `</channel></rss>`)}
}

func TestReadersTakeAnOutputOfOurPodcasts(t *testing.T) {
	escaped := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(hostileTitle)
	f, status := composeAll(t, fstest.MapFS{
		"shed.xml":    samplePodcast("shed", "Spades", escaped),
		"orchard.xml": samplePodcast("orchard", "Bell\x07 and escape\x1b&#0;", "Äpfel 🍎"),
	})
	if !status.Validation.Valid || status.Items != 4 {
		t.Errorf("the status is %+v", status)
	}
	for reader, titles := range readEverywhere(t, f, status.Items) {
		if !slices.Contains(titles, hostileTitle) || !slices.Contains(titles, "Äpfel 🍎") || strings.ContainsAny(strings.Join(titles, ""), "\x00\x07\x1b") {
			t.Errorf("%s shows %q", reader, titles)
		}
	}
}

func TestReadersTakeAnOutputOfTheCorpus(t *testing.T) {
	paths, _ := filepath.Glob("../../../shared/data/corpus/*/*")
	podcasts := fstest.MapFS{}
	for i, path := range paths {
		if body, _ := os.ReadFile(path); bytes.Contains(body, []byte("<enclosure")) {
			podcasts[fmt.Sprintf("%d.xml", i)] = &fstest.MapFile{Data: body}
		}
	}
	if len(podcasts) == 0 {
		t.Skip("the corpus is not beside the project")
	}
	f, status := composeAll(t, podcasts)
	t.Logf("%d episodes from %d podcasts, of which %d could not be read", status.Items, len(podcasts), len(status.Unread))
	readEverywhere(t, f, status.Items)
}

// composeAll serves the output "all" of every episode in some feeds.
func composeAll(t *testing.T, podcasts fstest.MapFS) (*rig.Feedwire, calls.OutputStatus) {
	site := httptest.NewServer(http.FileServerFS(podcasts))
	t.Cleanup(site.Close)
	f := rig.New(t, "")
	config := fmt.Sprintf(`public_url: %s
schedule: {mode: manual}
network: {spacing: 0}
outputs:
  - {id: all, feeds: ["*"], filter: "len(enclosures) > 0", podcast: true, title: "All <shows> & more", description: Everything.,
     language: en, author: Jo, image: "%s/cover.png", category: "Leisure > Home & Garden"}
feeds:
`, f.Public(), site.URL)
	names, _ := fs.Glob(podcasts, "*")
	for _, name := range names {
		config += fmt.Sprintf("  - {id: %q, url: %s/%s}\n", strings.TrimSuffix(name, ".xml"), site.URL, name)
	}
	f.Configure(config)
	f.Start()
	f.Sync()
	var shown struct{ Status calls.OutputStatus }
	if f.Call(http.MethodGet, "/outputs/all", "", &shown); shown.Status.Items == 0 {
		t.Fatalf("the output is empty: %+v", shown.Status)
	}
	return f, shown.Status
}

// readEverywhere has each reader find every episode, and returns the titles that the parsers saw.
func readEverywhere(t *testing.T, f *rig.Feedwire, episodes int) map[string][]string {
	titles := map[string][]string{}
	for _, ending := range []string{".xml", ".atom"} {
		address := f.URL + "/out/all" + ending
		for name, program := range map[string]string{"feedparser": feedparser, "podcastparser": podcastparser} {
			var reading struct {
				Complaint string
				Titles    []string
				Files     int
			}
			printed := runReader(t, debianPython, "-c", program, address)
			if err := json.Unmarshal([]byte(printed), &reading); err != nil || reading.Complaint != "" || len(reading.Titles) != episodes || reading.Files != episodes {
				t.Errorf("%s on %s found %d files of %d, and said %.1000s", name, ending, reading.Files, episodes, printed)
			}
			titles[name+" on "+ending] = reading.Titles
		}
		dir := t.TempDir()
		rig.Must(t, os.WriteFile(dir+"/urls", []byte(address+"\n"), 0o600))
		printed := runReader(t, "newsboat", "-u", dir+"/urls", "-c", dir+"/cache", "-C", os.DevNull, "-d", dir+"/log", "-l", "3", "-x", "reload", "print-unread")
		if log, _ := os.ReadFile(dir + "/log"); printed != fmt.Sprintf("%d unread articles\n", episodes) || len(log) > 0 {
			t.Errorf("newsboat on %s, of %d episodes, said %s%s", ending, episodes, printed, log)
		}
	}
	return titles
}

func runReader(t *testing.T, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Fatalf("%s is missing: run scripts/e2e/install.sh", program)
	}
	command := exec.Command(program, args...)
	command.Env = []string{"HOME=" + t.TempDir(), "LANG=C.UTF-8"}
	return runSetup(t, command)
}
