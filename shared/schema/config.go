package schema

import (
	"slices"

	"github.com/feedwire/feedwire/shared/catalog"
)

// Config describes the configuration file, for editors. Only feedwire validate checks all that matters.
func Config(accountTypes []catalog.AccountType) *Schema {
	file := Entry(catalog.KindSettings, nil)
	for _, kind := range catalog.Listed {
		file.Properties[string(kind)] = &Schema{Types: []string{"null", "array"}, Items: Entry(kind, accountTypes)}
	}
	account := file.Properties[string(catalog.KindAccounts)].Items
	for _, t := range accountTypes {
		account.AllOf = append(account.AllOf, rulesOf(t, account.PropertyOrder))
	}
	var fields []*Schema
	Walk(file, func(_ string, field *Schema) { fields = append(fields, field) })
	for _, field := range fields {
		loosen(field)
	}
	file.Schema, file.Title = "https://json-schema.org/draft/2020-12/schema", "feedwire configuration"
	file.PatternProperties = map[string]*Schema{"^x-": {Description: "A place for YAML anchors."}}
	return file
}

// rulesOf narrows an account to one network's settings.
func rulesOf(t catalog.AccountType, common []string) *Schema {
	then := &Schema{Properties: map[string]*Schema{}, PropertyNames: &Schema{}}
	names := slices.Clone(common)
	for _, field := range t.Fields {
		names, then.Properties[field.Name] = append(names, field.Name), &Schema{Description: field.Help}
		if field.Required {
			then.Required = append(then.Required, field.Name)
		}
	}
	for _, name := range names {
		then.PropertyNames.Enum = append(then.PropertyNames.Enum, name)
	}
	return &Schema{If: &Schema{Required: []string{"type"}, Properties: map[string]*Schema{"type": {Enum: []any{t.Type}}}}, Then: then}
}

// loosen allows what the file does beyond JSON's types: ${NAME} for any value,
// a number or a truth where text is wanted, and a lone value for a list.
func loosen(field *Schema) {
	exact := *field
	exact.Description = ""
	switch {
	case Is(field, "array") && !Is(field.Items, "object"):
		loose := field.Items.CloneSchemas()
		loosen(loose)
		*field = Schema{Description: field.Description, AnyOf: []*Schema{&exact, loose}}
	case Is(field, "array"), Is(field, "object"):
	case Is(field, "string") && field.Pattern == "" && field.Enum == nil:
		field.Type, field.Types = "", []string{"string", "number", "boolean"}
	default:
		*field = Schema{Description: field.Description, AnyOf: []*Schema{&exact, {Type: "string", Pattern: `\$\{`}}}
		if exact.Pattern != "" { // A duration.
			field.AnyOf = append(field.AnyOf, &Schema{Enum: []any{0}})
		}
	}
}
