package matrix

import (
	"cmp"
	"context"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/login"
)

func expired(err error) bool { return api.Refused(err).Code == "M_UNKNOWN_TOKEN" }

// signIn always names the same device, because transaction ids hold only within one.
func (c *client) signIn(ctx context.Context) (login.Login, error) {
	return c.tokens(ctx, "login", login.Login{}, object{
		"type":                        "m.login.password",
		"identifier":                  object{"type": "m.id.user", "user": c.user},
		"password":                    c.password,
		"device_id":                   c.device,
		"initial_device_display_name": "feedwire",
		"refresh_token":               true,
	})
}

func (c *client) refresh(ctx context.Context, old login.Login) (login.Login, error) {
	return c.tokens(ctx, "refresh", old, object{"refresh_token": old.Refresh})
}

func (c *client) tokens(ctx context.Context, path string, old login.Login, body object) (login.Login, error) {
	var tokens struct {
		Access  string `json:"access_token"`
		Refresh string `json:"refresh_token"`
	}
	err := c.api.Do(ctx, api.Request{Path: clientAPI + path, JSON: body, Secret: old.Refresh, Limit: path}, &tokens)
	return login.Login{Access: tokens.Access, Refresh: cmp.Or(tokens.Refresh, old.Refresh)}, err
}
