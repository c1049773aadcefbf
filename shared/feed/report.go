package feed

// Report is the result of the feed check, as the command and the API give it.
type Report struct {
	Format   string   `json:"format"`
	Title    string   `json:"title"`
	Link     string   `json:"link"`
	Hub      string   `json:"hub"`
	Items    []Item   `json:"items"` // In document order.
	Warnings []string `json:"warnings"`
}

// Report describes the feed with all its items. Its lists are never nil.
func (f *Feed) Report() Report {
	report := Report{
		Format:   f.Format,
		Title:    f.Title,
		Link:     f.Link,
		Items:    make([]Item, len(f.Entries)),
		Warnings: append([]string{}, f.Warnings()...),
	}
	if len(f.Hubs) > 0 {
		report.Hub = f.Hubs[0]
	}
	for i := range f.Entries {
		report.Items[i] = f.Entries[i].Item()
	}
	return report
}
