package admin

import (
	"context"
	"slices"

	"github.com/feedwire/feedwire/shared/catalog"
)

// ItemNames are the ways in which an output's settings may name one item of a feed.
type ItemNames struct{ Feed, ID, URL string }

// Names reports whether an element of include, exclude or overrides is about the item.
func (n ItemNames) Names(element any) bool {
	fields, _ := element.(map[string]any)
	return fields["feed"] == n.Feed && (fields["item"] == n.ID || fields["item"] == n.URL)
}

// Pick puts an item into an output by hand, or takes it out.
func (a *Admin) Pick(ctx context.Context, outputID string, item ItemNames, in bool) error {
	changes := map[string]map[string]any{"include": nil, "exclude": {}}
	if in {
		changes = map[string]map[string]any{"include": {}, "exclude": nil}
	}
	return a.replaceInOutput(ctx, outputID, item, changes)
}

// Override sets the fields that replace an item's own in an output. With none, it removes the override.
func (a *Admin) Override(ctx context.Context, outputID string, item ItemNames, fields map[string]any) error {
	if len(fields) == 0 {
		fields = nil
	}
	return a.replaceInOutput(ctx, outputID, item, map[string]map[string]any{"overrides": fields})
}

// replaceInOutput replaces what some of an output's lists say of an item, or with nil removes it.
func (a *Admin) replaceInOutput(ctx context.Context, outputID string, item ItemNames, byList map[string]map[string]any) error {
	ref := catalog.Ref{Kind: catalog.KindOutputs, ID: outputID}
	output, err := a.Fields(ref)
	if err != nil {
		return err
	}
	for name, element := range byList {
		list, _ := output[name].([]any)
		if list = slices.DeleteFunc(list, item.Names); element != nil {
			element["feed"], element["item"] = item.Feed, item.ID
			list = append(list, element)
		}
		output[name] = list
	}
	_, err = a.Put(ctx, ref, output, false)
	return err
}
