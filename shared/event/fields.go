package event

import "time"

// Fields returns the names that filters and templates see: the item's, as in its
// JSON, plus feed, event and diff. Every name is always present; a missing date is nil.
func (e Event) Fields() map[string]any {
	item, source := e.Data.Item, e.Data.Feed
	enclosures := make([]map[string]any, len(item.Enclosures))
	for i, file := range item.Enclosures {
		enclosures[i] = map[string]any{"url": file.URL, "type": file.Type, "length": file.Length}
	}
	return map[string]any{
		"id":         item.ID,
		"guid":       item.GUID,
		"url":        item.URL,
		"title":      item.Title,
		"summary":    item.Summary,
		"content":    item.Content,
		"authors":    item.Authors,
		"categories": item.Categories,
		"image":      item.Image,
		"enclosures": enclosures,
		"extensions": map[string]map[string]any(item.Extensions),
		"published":  dateOrNil(item.Published),
		"modified":   dateOrNil(item.Modified),
		"expires":    dateOrNil(item.Expires),
		"feed":       map[string]any{"id": source.ID, "title": source.Title, "link": source.Link, "project": source.Project},
		"event":      string(e.Kind()),
		"diff":       e.Data.Diff,
	}
}

func dateOrNil(date time.Time) any {
	if date.IsZero() {
		return nil
	}
	return date
}
