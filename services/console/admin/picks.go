package admin

import (
	"context"
	"slices"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

// NamedItem is an item of one of an output's sources.
type NamedItem struct {
	catalog.Pick
	aliases []string // Whatever the output's lists call it: its guid, URL or id, past or present.
}

// ItemOf finds out how an output's lists name an item.
func (a *Admin) ItemOf(ctx context.Context, outputID string, item catalog.Pick) (NamedItem, error) {
	aliases, err := ask(ctx, a, calls.ItemAliases, calls.ComposerShard, calls.AliasRequest{OutputRequest: a.outputRequest(outputID), Feed: item.Feed, Item: item.Item})
	return NamedItem{item, append(aliases, item.Item)}, err
}

// NamedBy reports whether an element of include, exclude or overrides is about the item.
func (n NamedItem) NamedBy(element any) bool {
	fields, _ := element.(map[string]any)
	name, _ := fields["item"].(string)
	return fields["feed"] == n.Feed && slices.Contains(n.aliases, name)
}

// Pick puts an item into an output by hand, or takes it out.
func (a *Admin) Pick(ctx context.Context, outputID string, item NamedItem, in bool) error {
	changes := map[string]map[string]any{"include": nil, "exclude": {}}
	if in {
		changes = map[string]map[string]any{"include": {}, "exclude": nil}
	}
	return a.replaceInOutput(ctx, outputID, item, changes)
}

// Override sets the fields that replace an item's own in an output. With none, it removes the override.
func (a *Admin) Override(ctx context.Context, outputID string, item NamedItem, fields map[string]any) error {
	if len(fields) == 0 {
		fields = nil
	}
	return a.replaceInOutput(ctx, outputID, item, map[string]map[string]any{"overrides": fields})
}

// replaceInOutput replaces what some of an output's lists say of an item, or with nil removes it.
func (a *Admin) replaceInOutput(ctx context.Context, outputID string, item NamedItem, byList map[string]map[string]any) error {
	return a.edit(ctx, catalog.Ref{Kind: catalog.KindOutputs, ID: outputID}, func(output map[string]any) {
		for name, element := range byList {
			list, _ := output[name].([]any)
			if list = slices.DeleteFunc(list, item.NamedBy); element != nil {
				element["feed"], element["item"] = item.Feed, item.Item
				list = append(list, element)
			}
			output[name] = list
		}
	})
}
