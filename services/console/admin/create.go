package admin

import (
	"context"
	"fmt"
	"strconv"

	"github.com/feedwire/feedwire/shared/catalog"
)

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
