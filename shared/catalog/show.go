package catalog

import "encoding/json"

// Show returns an entry as the API presents it: its fields without secrets, the
// names of the secrets that are set, and where and when it was defined.
func (c *Catalog) Show(entry Entry) map[string]any {
	public, secrets := entry.redacted(c.rules)
	var shown map[string]any
	text, _ := json.Marshal(public) // Entries hold only what JSON can.
	_ = json.Unmarshal(text, &shown)

	meta := entry.History()
	shown["source"] = "api"
	if meta.FromFile {
		shown["source"] = "file"
	}
	if !meta.Created.IsZero() {
		shown["created"], shown["updated"] = meta.Created, meta.Updated
	}
	if len(secrets) > 0 {
		shown["secrets"] = secrets
	}
	return shown
}
