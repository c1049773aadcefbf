package render_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/composer/edition"
	"github.com/feedwire/feedwire/services/composer/index"
	"github.com/feedwire/feedwire/services/composer/render"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

func podcast() *catalog.Output {
	return &catalog.Output{
		ID: "best", Feeds: []string{"show"}, Podcast: true, Title: "Best of", Description: "The best.", Language: "en",
		Author: "Jo", Image: "https://show.example/cover.png", Category: "Leisure > Home & Garden",
	}
}

// compose makes an output of one RSS feed, whose channel holds these elements.
func compose(t *testing.T, o *catalog.Output, elements string) (*edition.Edition, calls.Validation) {
	t.Helper()
	parsed, err := feed.Parse(fmt.Appendf(nil, `<rss xmlns:itunes=%q xmlns:podcast=%q><channel>%s</channel></rss>`, feed.Namespace("itunes"), feed.Namespace("podcast"), elements), feed.Source{})
	if err != nil {
		t.Fatal(err)
	}
	changes := &bus.Changes{Via: event.Poll, Checked: time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)}
	for i := range parsed.Entries {
		item := parsed.Entries[i].Item()
		item.ID = fmt.Sprint(i)
		changes.Existing = append(changes.Existing, item)
	}
	tx, show := new(store.Memory).Begin(), &catalog.Feed{ID: "show"}
	index.Take(tx, show, changes, nil)
	e, status := edition.Select(tx, o, []*catalog.Feed{show}).Compose("https://feeds.example", "9b024349-ccf0-5f69-a609-6b82873eab3c")
	return e, status.Validation
}

func readBack(t *testing.T, format render.Format, e *edition.Edition) feed.Item {
	t.Helper()
	body := format.Write(e)
	if err := xml.Unmarshal(body, new(struct{})); err != nil && format.Name != "json" {
		t.Fatalf("%s is not well-formed: %v\n%s", format.Name, err, body)
	}
	parsed, err := feed.Parse(body, feed.Source{})
	if err != nil {
		t.Fatal(err)
	}
	return parsed.Entries[0].Item()
}

const file = `<enclosure url="https://show.example/1.mp3" length="1000" type="audio/mpeg"/>`

func TestEpisodeKeepsItsOwnTagsAndNoOthers(t *testing.T) {
	e, validation := compose(t, podcast(), `<itunes:new-feed-url>https://away.example/</itunes:new-feed-url><item><title>One</title>`+file+`
		<itunes:duration>1800</itunes:duration><itunes:explicit>clean</itunes:explicit><itunes:episodeType>full</itunes:episodeType>
		<itunes:summary>&lt;script>alert(1)&lt;/script>Words</itunes:summary>
		<itunes:episode>7</itunes:episode><podcast:season>2</podcast:season><itunes:new-feed-url>https://away.example/</itunes:new-feed-url>
		<podcast:person role="host" href="javascript:alert(1)">Jo</podcast:person><podcast:person>Al</podcast:person>
		<podcast:value type="lightning"><podcast:valueRecipient split="9"/></podcast:value></item>`)
	want := feed.Extensions{
		"itunes": {"duration": "1800", "explicit": "false", "episodeType": "full", "summary": "Words"},
		"podcast": {
			"person": []any{map[string]any{"@role": "host", "#text": "Jo"}, "Al"},
			"value":  map[string]any{"@type": "lightning", "valueRecipient": map[string]any{"@split": "9"}},
		},
	}
	for _, format := range render.Formats {
		item := readBack(t, format, e)
		for prefix := range want {
			if !reflect.DeepEqual(item.Extensions[prefix], want[prefix]) {
				t.Errorf("%s has %v", format.Name, item.Extensions[prefix])
			}
		}
		if len(item.Enclosures) != 1 || item.Enclosures[0].Length != 1000 || bytes.Contains(format.Write(e), []byte("away.example")) {
			t.Errorf("%s is %s", format.Name, format.Write(e))
		}
	}
	if !validation.Valid || len(validation.Warnings) > 0 {
		t.Errorf("the validation is %+v", validation)
	}
}

func TestTextStaysText(t *testing.T) {
	const text = `</title><script>alert("1")</script> ]]> &amp; <![CDATA[`
	o := podcast()
	o.Title, o.Overrides = text+"\x00\x1b", []catalog.Override{{Feed: "show", Item: "0", Title: text, Summary: text}}
	e, _ := compose(t, o, `<item><title>One</title></item>`)
	for _, format := range render.Formats {
		if item := readBack(t, format, e); item.Summary != text || strings.Contains(item.Content, "<script") {
			t.Errorf("%s has %+v", format.Name, item)
		}
	}
	var rss struct {
		Title string `xml:"channel>item>title"`
	}
	if err := xml.Unmarshal(render.Formats[0].Write(e), &rss); err != nil || rss.Title != text {
		t.Errorf("the title is %q: %v", rss.Title, err)
	}
}

func TestLongShowNotesFitADescription(t *testing.T) {
	notes := strings.Repeat("Ché &amp; tea. ", 1000)
	e, _ := compose(t, podcast(), `<item><title>One</title><description>`+notes+`</description></item>`)
	var rss struct {
		Description string `xml:"channel>item>description"`
		Content     string `xml:"channel>item>encoded"`
	}
	if err := xml.Unmarshal(render.Formats[0].Write(e), &rss); err != nil || len(rss.Description) > 4000 || len(rss.Description) < 3000 || len(rss.Content) < 10_000 {
		t.Errorf("the description has %d bytes and the content %d: %v", len(rss.Description), len(rss.Content), err)
	}
}

func TestValidationNamesEachFaultAndEpisode(t *testing.T) {
	o := podcast()
	o.Language, o.Image, o.Category = "", "https://show.example/cover.webp", "Gardening"
	_, validation := compose(t, o, `<item><title>Fine</title>`+file+`</item><item><title>Repeat</title>`+file+`</item><item><title>Silent</title></item>
		<item><title>Vague</title><enclosure url="https://show.example/2"/></item>`)
	var got []string
	for _, fault := range validation.Faults {
		got = append(got, strings.TrimSpace(fault.Title+" "+fault.Field))
	}
	if want := []string{"language", "image", "category", "Repeat enclosure.url", "Silent enclosure", "Vague enclosure.length", "Vague enclosure.type"}; validation.Valid || !slices.Equal(got, want) {
		t.Errorf("the faults are %q", got)
	}
}
