package event

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/feedwire/feedwire/shared/feed"
)

// MaxSize leaves room for headers within NATS's default limit of 1 MiB.
const MaxSize = 1000 << 10

// maxField bounds each short field of an event that has to be cut down.
const maxField = 8 << 10

// JSON encodes the event in at most MaxSize bytes, shortening it if it must.
func (e Event) JSON() []byte {
	body := e.marshal()
	if len(body) <= MaxSize {
		return body
	}
	e.Data.Truncated = true
	item := &e.Data.Item
	for _, text := range []*string{
		&item.GUID, &item.URL, &item.Title, &item.Summary, &item.Image,
		&e.Data.Feed.Title, &e.Data.Feed.Link, &e.Data.Diff, &e.Data.Text,
	} {
		*text = cut(*text, maxField)
	}
	content := item.Content
	item.Content = ""
	if len(e.marshal()) > MaxSize/2 {
		item.Authors, item.Categories, item.Extensions = nil, nil, nil
		item.Enclosures = firstEnclosure(item.Enclosures)
	}
	// Escapes make text grow by an unknown factor, so measure and try again.
	for limit := MaxSize; ; limit = limit * 3 / 4 {
		item.Content = cutHTML(content, limit)
		if body = e.marshal(); len(body) <= MaxSize {
			return body
		}
	}
}

func (e Event) marshal() []byte {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(e); err != nil {
		panic(err) // The parser admits no value that JSON cannot hold.
	}
	return bytes.TrimSuffix(body.Bytes(), []byte("\n"))
}

func firstEnclosure(all []feed.Enclosure) []feed.Enclosure {
	if len(all) == 0 {
		return nil
	}
	return []feed.Enclosure{{URL: cut(all[0].URL, maxField), Type: cut(all[0].Type, maxField), Length: all[0].Length}}
}

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}

// cutHTML never ends inside a tag, which would swallow what a reader puts after it.
func cutHTML(html string, limit int) string {
	html = cut(html, limit)
	if open := strings.LastIndexByte(html, '<'); open > strings.LastIndexByte(html, '>') {
		return html[:open]
	}
	return html
}
