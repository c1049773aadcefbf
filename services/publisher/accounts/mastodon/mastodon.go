// Package mastodon posts to Mastodon and to other servers that speak its API.
package mastodon

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/readback"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/setting"
	"github.com/feedwire/feedwire/services/publisher/network"
)

// Network describes Mastodon accounts.
var Network = network.Network{
	Type: "mastodon",
	Name: "Mastodon",
	Fields: []network.Field{
		{Name: "url", Help: "The server, such as https://mastodon.social", Required: true},
		{Name: "token", Help: "An access token with read:accounts, read:statuses, write:statuses and write:media", Required: true, Secret: true},
		{Name: "visibility", Help: "public, unlisted, private or direct; by default the account's own choice"},
		{Name: "language", Help: "The posts' language, such as en"},
		{Name: "content_warning", Help: "Text to fold every post behind"},
		setting.Image,
	},
	Template: "{{.title}}\n\n{{.diff}}\n\n{{.url}}",
	Open:     open,
}

type client struct {
	api      *api.Client
	reader   readback.Reader
	defaults status
	images   bool
	instance atomic.Pointer[instance]
}

func open(account network.Account, env network.Env) (network.Client, error) {
	settings := setting.Read(account)
	c := &client{
		defaults: status{
			Type:       "text/plain",
			Visibility: settings.OneOf("visibility", "public", "unlisted", "private", "direct"),
			Language:   settings.Language(),
			Warning:    settings.Text("content_warning"),
		},
		images: settings.Bool("image", true),
	}
	var err error
	if c.api, err = api.New(account, env, api.Service{URL: settings.Text("url"), Token: settings.Text("token"), Judge: judge}); err != nil {
		return nil, err
	}
	c.reader.API, c.reader.Page = c.api, c.page
	return c, settings.Err()
}

func judge(response *api.Response) error {
	if response.OK() {
		return nil
	}
	var problem struct{ Error string }
	response.Decode(&problem)
	switch {
	case strings.Contains(problem.Error, "requires an authenticated user"):
		return &network.AccountError{Err: response.Refusal("", problem.Error)}
	case strings.Contains(problem.Error, "not finished processing"):
		return &network.RetryError{Err: response.Refusal("", problem.Error)}
	default:
		return response.Err("", problem.Error)
	}
}

type profile struct{ ID, Username string }

func (c *client) profile(ctx context.Context) (profile, error) {
	var me profile
	err := c.api.Get(ctx, "api/v1/accounts/verify_credentials", nil, &me)
	return me, err
}

func (c *client) Check(ctx context.Context) (string, error) {
	me, err := c.profile(ctx)
	if err != nil {
		return "", api.Preparing(err)
	}
	return "@" + me.Username + "@" + c.api.Host(), nil
}

func notFound(err error) bool { return api.Refused(err).Status == http.StatusNotFound }
