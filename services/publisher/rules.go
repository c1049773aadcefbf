package publisher

import (
	"errors"
	"net/http"

	"github.com/feedwire/feedwire/services/publisher/accounts"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/catalog"
)

// Rules tells the catalog what makes an account or a template valid.
func Rules() catalog.Rules {
	rules := catalog.Rules{
		CheckAccount: func(account *catalog.Account) error {
			_, _, err := open(account, network.Env{HTTP: http.DefaultClient})
			if setting, ok := errors.AsType[*network.SettingError](err); ok {
				return &catalog.FieldError{Field: setting.Field, Problem: setting.Problem}
			}
			return err
		},
		CheckTemplate: func(text string) error {
			_, err := network.ParseTemplate(text)
			return err
		},
	}
	for _, n := range accounts.All() {
		described := catalog.AccountType{Type: n.Type, Name: n.Name, Template: n.Template}
		for _, field := range n.Fields {
			described.Fields = append(described.Fields, catalog.AccountField(field))
		}
		rules.AccountTypes = append(rules.AccountTypes, described)
	}
	return rules
}
