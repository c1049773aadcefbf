package outbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/event"
)

// incoming is an event, encoded at most once however many posts it makes.
type incoming struct {
	event.Event
	json   []byte
	fields map[string]any

	// exempt events are posted whatever their age.
	exempt bool
}

func decodeEvent(encoded []byte) (*incoming, error) {
	e := &incoming{json: encoded}
	return e, json.Unmarshal(encoded, &e.Event)
}

func (e *incoming) encoded() []byte {
	if e.json == nil {
		e.json = e.JSON()
	}
	return e.json
}

// sharedFields serves every filter that reads the event.
func (e *incoming) sharedFields() map[string]any {
	if e.fields == nil {
		e.fields = e.Fields()
	}
	return e.fields
}

// label names the item in lists.
func (e *incoming) label() string {
	item := e.Data.Item
	return fmt.Sprintf("%.200s", cmp.Or(item.Title, item.Summary, item.URL))
}

// date is when the item was published, as near as the feed says.
func (e *incoming) date() time.Time {
	return cmp.Or(e.Data.Item.Published, e.Data.Item.Modified)
}

func derivedID(parts ...any) string {
	return fmt.Sprintf("%x", xxh3.HashString128(fmt.Sprintln(parts...)).Bytes())
}
