package feed

// Report is the result of the feed check, as the command and the API give it.
type Report struct {
	Format   string   `json:"format"`
	Title    string   `json:"title"`
	Link     string   `json:"link"`
	Hub      string   `json:"hub"`
	Items    []Item   `json:"items"` // In document order.
	Warnings []string `json:"warnings"`

	// FoundAt is the feed's address, for the caller to set if a web page led to it.
	FoundAt string `json:"found_at,omitempty"`
}

// Report describes the feed with all its items, the empty ones too. Its lists are never nil.
func (f *Feed) Report() Report {
	report := Report{
		Format:   f.Format,
		Title:    f.Title,
		Link:     f.Link,
		Items:    make([]Item, 0, len(f.Entries)+len(f.blanks)),
		Warnings: append([]string{}, f.Warnings()...),
	}
	if len(f.Hubs) > 0 {
		report.Hub = f.Hubs[0]
	}
	blanks := f.blanks
	for i := range f.Entries {
		for ; len(blanks) > 0 && blanks[0] < f.Entries[i].Position; blanks = blanks[1:] {
			report.Items = append(report.Items, Item{})
		}
		report.Items = append(report.Items, f.Entries[i].Item())
	}
	report.Items = append(report.Items, make([]Item, len(blanks))...)
	return report
}
