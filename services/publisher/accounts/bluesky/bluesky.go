// Package bluesky posts to Bluesky, through any AT Protocol data server.
package bluesky

import (
	"cmp"
	"context"
	"strings"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/login"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/setting"
	"github.com/feedwire/feedwire/services/publisher/network"
)

const xrpc = "xrpc/com.atproto."

// Network describes Bluesky accounts.
var Network = network.Network{
	Type: "bluesky",
	Name: "Bluesky",
	Fields: []network.Field{
		{Name: "handle", Help: "The account, such as alice.bsky.social", Required: true},
		{Name: "password", Help: "An app password, from Settings → Privacy and security", Required: true, Secret: true},
		{Name: "url", Help: "The account's data server, if it is not https://bsky.social"},
		{Name: "language", Help: "The posts' language, such as en"},
		setting.Image,
	},
	Template: "{{.title}}\n\n{{.diff}}\n\n{{.url}}",
	Open:     open,
}

type client struct {
	api              *api.Client
	login            *login.Keeper
	handle, password string
	languages        []string
	images           bool
}

func open(account network.Account, env network.Env) (network.Client, error) {
	settings := setting.Read(account)
	c := &client{
		handle:    strings.TrimPrefix(settings.Text("handle"), "@"),
		password:  settings.Text("password"),
		languages: strings.Fields(settings.Language()),
		images:    settings.Bool("image", true),
	}
	c.login = &login.Keeper{Session: env.Session, Renew: login.RefreshOrSignIn(c.refresh, c.signIn), Expired: expired}
	var err error
	service := api.Service{URL: cmp.Or(settings.Text("url"), "https://bsky.social"), Secrets: []string{c.password}, Judge: judge}
	if c.api, err = api.New(account, env, service); err != nil {
		return nil, err
	}
	return c, settings.Err()
}

func judge(response *api.Response) error {
	if response.OK() {
		return nil
	}
	var problem struct{ Error, Message string }
	response.Decode(&problem)
	switch problem.Error {
	case "ExpiredToken", "InvalidToken", "AccountTakedown", "AccountDeactivated", "RepoDeactivated", "RepoTakendown":
		return &network.AccountError{Err: response.Refusal(problem.Error, problem.Message)}
	default:
		return response.Err(problem.Error, problem.Message)
	}
}

func expired(err error) bool {
	code := api.Refused(err).Code
	return code == "ExpiredToken" || code == "InvalidToken"
}

func (c *client) signIn(ctx context.Context) (login.Login, error) {
	credentials := map[string]string{"identifier": c.handle, "password": c.password}
	return c.session(ctx, api.Request{Path: xrpc + "server.createSession", JSON: credentials, Limit: "sign-in"})
}

func (c *client) refresh(ctx context.Context, old login.Login) (login.Login, error) {
	return c.session(ctx, api.Request{Path: xrpc + "server.refreshSession", Token: old.Refresh, Limit: "refresh"})
}

func (c *client) session(ctx context.Context, call api.Request) (login.Login, error) {
	var session struct{ AccessJwt, RefreshJwt, DID string }
	err := c.api.Do(ctx, call, &session)
	return login.Login{Access: session.AccessJwt, Refresh: session.RefreshJwt, User: session.DID}, err
}

func (c *client) Check(ctx context.Context) (string, error) {
	var session struct{ Handle string }
	if err := c.login.Do(ctx, c.api, api.Read(xrpc+"server.getSession", nil), &session); err != nil {
		return "", api.Preparing(err)
	}
	return "@" + session.Handle, nil
}
