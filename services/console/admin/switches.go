package admin

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/feedwire/feedwire/shared/catalog"
)

// Switch pauses or resumes a feed, or disables or enables an account or automation.
func (a *Admin) Switch(ctx context.Context, ref catalog.Ref, on bool) error {
	fields, err := a.Fields(ref)
	if err != nil {
		return err
	}
	if ref.Kind == catalog.KindFeeds {
		fields["paused"] = !on
	} else {
		fields["disabled"] = !on
	}
	_, err = a.Put(ctx, ref, fields, false)
	return err
}

// Fields returns an entry without its secrets, in a form that Put takes back.
func (a *Admin) Fields(ref catalog.Ref) (fields map[string]any, err error) {
	entry, err := a.find(ref)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(a.Catalog.Show(entry))
	if err != nil {
		return nil, err
	}
	// As a float, a large count would come back with an exponent.
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&fields)
	return fields, err
}
