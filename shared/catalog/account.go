package catalog

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/feedwire/feedwire/shared/fetch"
)

// Account is somewhere to publish.
type Account struct {
	Meta     `json:"-" cbor:"meta"`
	ID       string            `json:"id"`
	Type     string            `json:"type"`
	Spacing  Duration          `json:"spacing,omitempty"`
	Disabled bool              `json:"disabled,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`

	// Settings are the other keys, which depend on the type.
	Settings map[string]string `json:",remain" cbor:"settings"` //nolint:staticcheck,revive // The decoder's option.
}

// AccountType describes a network's settings.
type AccountType struct {
	Type     string         `json:"type"`
	Name     string         `json:"name"`
	Template string         `json:"template"`
	Fields   []AccountField `json:"fields"`
}

// AccountField is one setting of an account.
type AccountField struct {
	Name     string `json:"name"`
	Help     string `json:"help"`
	Required bool   `json:"required"`
	Secret   bool   `json:"secret"`
}

// Ref implements Entry.
func (a *Account) Ref() Ref { return Ref{KindAccounts, a.ID} }

// MarshalJSON puts the settings beside the other fields, as they are written.
func (a *Account) MarshalJSON() ([]byte, error) {
	fields := map[string]any{"id": a.ID, "type": a.Type}
	for name, value := range a.Settings {
		fields[name] = value
	}
	if a.Spacing > 0 {
		fields["spacing"] = a.Spacing
	}
	if a.Disabled {
		fields["disabled"] = true
	}
	if len(a.Headers) > 0 {
		fields["headers"] = a.Headers
	}
	return json.Marshal(fields)
}

func (r Rules) fieldsOf(accountType string) []AccountField {
	for _, t := range r.AccountTypes {
		if t.Type == accountType {
			return t.Fields
		}
	}
	return nil
}

func (a *Account) validate(rules Rules) error {
	if a.Type == "" {
		return cmp.Or(checkID("id", a.ID), invalid("type", "is required"))
	}
	var types []string
	for _, t := range rules.AccountTypes {
		types = append(types, t.Type)
	}
	if err := cmp.Or(checkID("id", a.ID), checkChoice("type", a.Type, types...), checkHeaders(a.Headers)); err != nil {
		return err
	}
	fields := rules.fieldsOf(a.Type)
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	for _, name := range slices.Sorted(maps.Keys(a.Settings)) {
		if !slices.Contains(names, name) {
			return invalid(name, "unknown key; a %s account takes %s, spacing and disabled", a.Type, strings.Join(names, ", "))
		}
		// A pasted token often ends in a line break.
		if a.Settings[name] = strings.TrimSpace(a.Settings[name]); a.Settings[name] == "" {
			delete(a.Settings, name)
		}
	}
	for _, field := range fields {
		if field.Required && a.Settings[field.Name] == "" {
			return invalid(field.Name, "is required: %s", field.Help)
		}
	}
	return rules.CheckAccount(a)
}

func (a *Account) replaces(old Entry) error {
	if a.Type != old.(*Account).Type {
		return invalid("type", "is fixed once an account is created; give the new account another id")
	}
	return nil
}

func (a *Account) keepSecrets(entry Entry, rules Rules) {
	old := entry.(*Account)
	// Otherwise a secret could be read by pointing the account at another server.
	if address := a.Settings["url"]; address != "" && fetch.Redact(address) != fetch.Redact(old.Settings["url"]) {
		return
	}
	if a.Headers == nil {
		a.Headers = old.Headers
	}
	_, secrets := old.redacted(rules)
	kept := maps.Clone(old.Settings)
	maps.DeleteFunc(kept, func(name, _ string) bool { return !slices.Contains(secrets, name) })
	if len(kept) > 0 {
		maps.Copy(kept, a.Settings)
		a.Settings = kept
	}
}

func (a *Account) redacted(rules Rules) (Entry, []string) {
	shown := *a
	shown.Headers, shown.Settings = nil, map[string]string{}
	var secrets []string
	for _, field := range rules.fieldsOf(a.Type) {
		switch value := a.Settings[field.Name]; {
		case value == "":
		case field.Secret || field.Name == "url" && (strings.ContainsAny(value, "@?") || carriesToken(value)):
			secrets = append(secrets, field.Name)
		default:
			shown.Settings[field.Name] = value
		}
	}
	if len(a.Headers) > 0 {
		secrets = append(secrets, "headers")
	}
	return &shown, secrets
}
