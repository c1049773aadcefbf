package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/feedwire/feedwire/shared/catalog"
)

// Put creates or replaces an entry. A new feed must pass the feed check, unless check is false.
func (a *Admin) Put(ctx context.Context, ref catalog.Ref, fields map[string]any, check bool) (created bool, err error) {
	entry, err := catalog.DecodeRequest(ref, fields)
	if err != nil {
		return false, err
	}
	if err := a.Catalog.Prepare(entry); err != nil {
		return false, err
	}
	created = ref.Kind != catalog.KindSettings && a.Catalog.Get(ref) == nil
	if f, isFeed := entry.(*catalog.Feed); isFeed && created && check {
		// A rate-limited feed is saved, and checked when its host allows.
		if _, err := a.Catalog.CheckFeed(ctx, f); err != nil && !catalog.RateLimited(err) {
			return false, checkFailed(err)
		}
	}
	if err = a.Catalog.Save(ctx, entry); err == nil && ref.Kind == catalog.KindOutputs {
		a.readNewSources(ctx, ref.ID)
	}
	return created, err
}

// Create is Put for an entry that must not replace another.
func (a *Admin) Create(ctx context.Context, ref catalog.Ref, fields map[string]any) error {
	if err := a.mustBeFree(ref); err != nil {
		return err
	}
	_, err := a.Put(ctx, ref, fields, true)
	return err
}

// Vet returns what Put would refuse, short of the feed check, and saves nothing.
func (a *Admin) Vet(ref catalog.Ref, fields map[string]any) error {
	entry, err := catalog.DecodeRequest(ref, fields)
	if err != nil {
		return err
	}
	return a.Catalog.Prepare(entry)
}

func (a *Admin) mustBeFree(ref catalog.Ref) error {
	if a.Catalog.Get(ref) != nil {
		return &catalog.FieldError{Field: "id", Problem: fmt.Sprintf("%s exists already; choose another", ref)}
	}
	return nil
}

// FreeID suggests an id for a new entry, made from a name.
func (a *Admin) FreeID(kind catalog.Kind, name string) string {
	id := catalog.Slug(name)
	for n, base := 2, id; a.Catalog.Get(catalog.Ref{Kind: kind, ID: id}) != nil; n++ {
		id = base + "-" + strconv.Itoa(n)
	}
	return id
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

// edit changes some of an entry's fields, and keeps the rest.
func (a *Admin) edit(ctx context.Context, ref catalog.Ref, change func(fields map[string]any)) error {
	a.editing.Lock()
	defer a.editing.Unlock()
	fields, err := a.Fields(ref)
	if err != nil {
		return err
	}
	change(fields)
	entry, err := catalog.DecodeRequest(ref, fields)
	if err != nil {
		return err
	}
	return a.Catalog.Save(ctx, entry)
}

// Switch pauses or resumes a feed, or disables or enables an account or automation.
func (a *Admin) Switch(ctx context.Context, ref catalog.Ref, on bool) error {
	off := "disabled"
	if ref.Kind == catalog.KindFeeds {
		off = "paused"
	}
	return a.edit(ctx, ref, func(fields map[string]any) { fields[off] = !on })
}
