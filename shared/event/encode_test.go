package event

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/feed"
)

func TestAnyItemFitsOneMessage(t *testing.T) {
	huge := strings.Repeat(`<a href="x">é"</a>`, 100_000)
	for name, item := range map[string]feed.Item{
		"content":    {Content: huge},
		"title":      {Title: huge, Summary: huge, URL: huge},
		"categories": {Categories: slices.Repeat([]string{"tag"}, 300_000), Enclosures: []feed.Enclosure{{URL: huge}}},
		"extensions": {Extensions: feed.Extensions{"x": {"y": huge}}},
	} {
		item.ID = "kept"
		body := Make("id", New, time.Now(), Data{Item: item}).JSON()
		var got Event
		err := json.Unmarshal(body, &got)
		content := got.Data.Item.Content
		if err != nil || len(body) > MaxSize || !got.Data.Truncated || got.Data.Item.ID != "kept" ||
			!strings.HasPrefix(item.Content, content) || strings.Count(content, "<") != strings.Count(content, ">") {
			t.Errorf("a huge %s gave %d bytes, truncated %t, %v", name, len(body), got.Data.Truncated, err)
		}
	}
}
