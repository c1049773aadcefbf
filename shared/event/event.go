// Package event defines the public form of a change: a CloudEvents 1.0 event.
package event

import (
	"strings"
	"time"

	"github.com/feedwire/feedwire/shared/feed"
)

// ContentType marks a structured CloudEvent, in NATS and HTTP headers alike.
const ContentType = "application/cloudevents+json"

// Kind is what happened to an item.
type Kind string

// The kinds of event. Only the publisher makes Triggered.
const (
	New       Kind = "new"
	Updated   Kind = "updated"
	Deleted   Kind = "deleted"
	Triggered Kind = "triggered"
)

// Via is how a change reached us.
type Via string

// The ways a document arrives.
const (
	Poll Via = "poll"
	Push Via = "push"
)

const typePrefix = "feedwire.item."

// Event is one change to one item.
type Event struct {
	SpecVersion     string    `json:"specversion"`
	ID              string    `json:"id"`
	Source          string    `json:"source"`
	Type            string    `json:"type"`
	Time            time.Time `json:"time"`
	Subject         string    `json:"subject"`
	DataContentType string    `json:"datacontenttype"`
	Data            Data      `json:"data"`
}

// Data is an event's payload.
type Data struct {
	Feed      Feed      `json:"feed"`
	Via       Via       `json:"via"`
	Item      feed.Item `json:"item"`
	Diff      string    `json:"diff,omitempty"`      // What changed on a watched page.
	Text      string    `json:"text,omitempty"`      // The rendered template, in webhooks.
	Truncated bool      `json:"truncated,omitempty"` // The item was shortened to fit one message.
}

// Feed names an event's feed. It has no URL, since that may hold a secret.
type Feed struct {
	ID      string `json:"id"`
	Title   string `json:"title,omitempty"`
	Link    string `json:"link,omitempty"`
	Project string `json:"project,omitempty"`
}

// Make builds an event. The id must be unique within the feed, without dots.
func Make(id string, kind Kind, at time.Time, data Data) Event {
	return Event{
		SpecVersion:     "1.0",
		ID:              id,
		Source:          "/feeds/" + data.Feed.ID,
		Type:            typePrefix + string(kind),
		Time:            at.UTC(),
		Subject:         data.Item.ID,
		DataContentType: "application/json",
		Data:            data,
	}
}

// Kind returns what happened.
func (e Event) Kind() Kind {
	return Kind(strings.TrimPrefix(e.Type, typePrefix))
}
