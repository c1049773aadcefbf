package bus

import "github.com/feedwire/feedwire/shared/event"

// The public stream of events.
const (
	ItemsStream   = "ITEMS"
	ItemsSubjects = "feedwire.items.>"
)

// ItemSubject is where an event is published.
func ItemSubject(feedID string, kind event.Kind) string {
	return "feedwire.items." + feedID + "." + string(kind)
}
