package opml

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func sample(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/reader.opml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func expect(t *testing.T, list string, want ...string) {
	t.Helper()
	subscriptions, err := Read(strings.NewReader(list))
	var got []string
	for _, s := range subscriptions {
		if s.Problem != "" {
			got = append(got, fmt.Sprint(s.Line, " bad"))
		} else {
			got = append(got, strings.TrimSpace(fmt.Sprint(s.Line, " ", s.URL, " ", s.Folder)))
		}
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestReadsAnExportHoweverItWasSaved(t *testing.T) {
	text := sample(t)
	latin1, _ := charmap.ISO8859_1.NewEncoder().String(strings.Replace(text, "UTF-8", "ISO-8859-1", 1))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, list := range map[string]string{
		"as it is":          text,
		"Windows":           "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"Latin-1":           latin1,
		"UTF-16":            utf16,
		"not really UTF-16": strings.Replace(text, "UTF-8", "utf-16", 1),
		"bare ampersands":   strings.ReplaceAll(text, "&amp;", "&"),
		"markup in a title": strings.Replace(text, `"Peas"`, `"<b>Peas</b>"`, 1),
		"quotes in a title": strings.Replace(text, `"Peas"`, `"The "best" peas"`, 1),
		"another case":      strings.ReplaceAll(text, "xmlUrl", "xmlurl"),
		"an empty title":    strings.Replace(text, "<title>My subscriptions</title>", "<title/>", 1),
		"end tags":          strings.ReplaceAll(text, `"/>`, `"></outline>`),
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, list, "8 https://peas.example/feed.xml Garden & Shed",
				"10 https://beans.example/?feed=rss2&cat=4 Garden & Shed/Café", "13 https://loose.example/atom")
		})
	}
}

func TestGoesOnAfterABadOutline(t *testing.T) {
	expect(t, `<opml><body>
		<outline type="rss" text="No address"/>
		<!-- <outline xmlUrl="https://gone.example/"/> -->
		<outline text="a "b > c" xmlUrl="https://broken.example/"/>
		<outline xmlUrl="feed://old.example/?a=1&copy=2" category="/News,/Other"/>
		<outline xmlUrl="https://cut.exam`,
		"2 bad", "4 bad", "5 https://old.example/?a=1&copy=2 News", "6 bad")
}

func TestAFolderNameIsBounded(t *testing.T) {
	folders := strings.Repeat(`<outline text="`+strings.Repeat("a", 10_000)+`">`, 20)
	want := strings.Repeat("/"+strings.Repeat("a", maxName), maxDepth)[1:]
	expect(t, "<opml>"+folders+`<outline xmlUrl="https://a.example/"/></opml>`, "1 https://a.example/ "+want)
}

func TestReadsAListOfURLs(t *testing.T) {
	expect(t, "# Mine\n\nhttps://a.example/feed \"~A title\" tag\r\n  b.example/rss # was https://old.example\nhttps://c.example/,https://d.example/\nhttps://e.example/caf\xe9",
		"3 https://a.example/feed", "4 https://b.example/rss", "5 bad", "6 bad")
}

func TestRefusesWhatIsNoList(t *testing.T) {
	for list, want := range map[string]string{"": "empty", "<rss><channel/></rss>": "not OPML", "PK\x03\x04\x00": "unpack"} {
		if _, err := Read(strings.NewReader(list)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", list, err, want)
		}
	}
}

func TestReadsWhatItWrites(t *testing.T) {
	var list strings.Builder
	if err := Write(&list, []Subscription{
		{URL: "https://a.example/?a=1&b=2", Title: "\"A\" <\x1b", Folder: "news"}, {URL: "https://b.example/"}, {URL: "https://c.example/", Folder: "news"},
	}); err != nil {
		t.Fatal(err)
	}
	expect(t, list.String(), "8 https://a.example/?a=1&b=2 news", "9 https://c.example/ news", "11 https://b.example/")
}

func FuzzRead(f *testing.F) {
	f.Add(sample(f))
	f.Add("https://a.example/feed tag\nfeed:https://b.example")
	f.Fuzz(func(t *testing.T, list string) {
		subscriptions, _ := Read(strings.NewReader(list))
		line := 1
		for _, s := range subscriptions {
			if s.Line < line || s.Line > len(list)+1 {
				t.Errorf("line %d follows line %d", s.Line, line)
			}
			line = s.Line
		}
	})
}
