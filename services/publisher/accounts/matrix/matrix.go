// Package matrix posts to a Matrix room.
package matrix

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/login"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/readback"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/setting"
	"github.com/feedwire/feedwire/services/publisher/network"
)

const clientAPI = "_matrix/client/v3/"

// Network describes Matrix accounts.
var Network = network.Network{
	Type: "matrix",
	Name: "Matrix",
	Fields: []network.Field{
		{Name: "url", Help: "The homeserver's API, such as https://matrix-client.matrix.org", Required: true},
		{Name: "room", Help: "The room's address (#news:example.org) or id (!abc:example.org)", Required: true},
		{Name: "token", Help: "An access token; or else give user and password", Secret: true},
		{Name: "user", Help: "The account to sign in as, such as @bot:example.org"},
		{Name: "password", Help: "That account's password", Secret: true},
		{Name: "notice", Help: "true to post notices, which notify nobody and which other bots ignore"},
		setting.Image,
	},
	Template: "{{if .title}}<b>{{.title}}</b>{{else}}{{.summary}}{{end}}\n{{with .diff}}{{.}}\n{{end}}{{.url}}",
	Open:     open,
}

type object = map[string]any

type client struct {
	api                    *api.Client
	login                  *login.Keeper // Nil with a token.
	reader                 readback.Reader
	user, password, device string
	room                   string
	roomID                 atomic.Pointer[string]
	messageType            string
	images                 bool
}

func open(account network.Account, env network.Env) (network.Client, error) {
	settings := setting.Read(account)
	settings.Needs("password", "user")
	c := &client{
		user:        settings.Text("user"),
		password:    account.Settings["password"],
		device:      "feedwire-" + account.ID,
		room:        settings.Like("room", `#\S+:\S+|!\S+`, "an address such as #news:example.org or an id that starts with !, in quotes"),
		messageType: "m.text",
		images:      settings.Bool("image", true),
	}
	if settings.Bool("notice", false) {
		c.messageType = "m.notice"
	}
	token := settings.Text("token")
	if (token == "") == (c.password == "") {
		settings.Refuse("token", "give either a token, or a user and a password")
	}
	if token == "" {
		c.login = &login.Keeper{Session: env.Session, Renew: login.RefreshOrSignIn(c.refresh, c.signIn), Expired: expired}
	}
	var err error
	if c.api, err = api.New(account, env, api.Service{URL: settings.Text("url"), Token: token, Secrets: []string{c.password}, Judge: judge}); err != nil {
		return nil, err
	}
	c.reader.API, c.reader.Page = c.api, c.page
	return c, settings.Err()
}

func judge(response *api.Response) error {
	if response.OK() {
		return nil
	}
	var problem struct {
		Errcode, Error string
		RetryAfter     float64 `json:"retry_after_ms"`
	}
	response.Decode(&problem)
	if response.Status == http.StatusTooManyRequests {
		return response.Limited(response.Refusal(problem.Errcode, problem.Error), cmp.Or(response.RetryAfter(), api.Seconds(problem.RetryAfter/1000)))
	}
	return response.Err(problem.Errcode, problem.Error)
}

func (c *client) do(ctx context.Context, call api.Request, result any) error {
	return c.login.Do(ctx, c.api, call, result)
}

func (c *client) Check(ctx context.Context) (string, error) {
	var me struct {
		ID string `json:"user_id"`
	}
	if err := c.do(ctx, api.Read(clientAPI+"account/whoami", nil), &me); err != nil {
		return "", api.Preparing(err)
	}
	room, err := c.resolveRoom(ctx)
	if err != nil {
		return "", err
	}
	var joined struct {
		Rooms []string `json:"joined_rooms"`
	}
	if c.do(ctx, api.Read(clientAPI+"joined_rooms", nil), &joined) == nil && !slices.Contains(joined.Rooms, room) {
		return me.ID + ", who will try to join " + c.room + " with the first post", nil
	}
	return me.ID + " in " + c.room, nil
}

func (c *client) resolveRoom(ctx context.Context) (string, error) {
	if strings.HasPrefix(c.room, "!") {
		return c.room, nil
	}
	if known := c.roomID.Load(); known != nil {
		return *known, nil
	}
	var room struct {
		ID string `json:"room_id"`
	}
	if err := c.do(ctx, api.Read(clientAPI+"directory/room/"+url.PathEscape(c.room), nil), &room); err != nil {
		return "", api.Preparing(err)
	}
	c.roomID.Store(&room.ID)
	return room.ID, nil
}
