// Package discord posts to a Discord channel through its webhook.
package discord

import (
	"context"
	"net/http"
	"strconv"
	"sync/atomic"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/setting"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/version"
)

// Network describes Discord accounts.
var Network = network.Network{
	Type: "discord",
	Name: "Discord",
	Fields: []network.Field{
		{Name: "url", Help: "The webhook's URL, from the channel's Integrations settings", Required: true, Secret: true},
		{Name: "username", Help: "A name to post under, in place of the webhook's"},
		{Name: "avatar_url", Help: "A picture to post under, in place of the webhook's"},
		{Name: "thread", Help: "The id of a thread to post in"},
		{Name: "forum", Help: "true in a forum channel, where each post starts a thread"},
		setting.Image,
	},
	Template: "{{if .title}}**{{.title}}**{{else}}{{.summary}}{{end}}\n{{with .diff}}{{.}}\n{{end}}{{.url}}",
	Open:     open,
}

// Discord's error codes.
const (
	unknownChannel = "10003"
	unknownMessage = "10008"
	unknownWebhook = "10015"
	tooManyEdits   = "30046"
	forumOnly      = "220003"
	needsThread    = "220001"
)

type client struct {
	api                      *api.Client
	username, avatar, thread string
	forum, images            bool
	guild                    atomic.Pointer[string]
}

func open(account network.Account, env network.Env) (network.Client, error) {
	settings := setting.Read(account)
	c := &client{
		username: settings.Like("username", `.{1,80}`, "at most 80 characters"),
		avatar:   settings.Like("avatar_url", `https?://\S+`, "a URL"),
		thread:   settings.Like("thread", `\d+`, "a thread's id, which is a number"),
		forum:    settings.Bool("forum", false),
		images:   settings.Bool("image", true),
	}
	if c.forum && c.thread != "" {
		settings.Refuse("thread", "cannot be used with forum, which starts a new thread for each post")
	}
	service := api.Service{
		URL:       settings.Text("url"),
		UserAgent: "DiscordBot (https://github.com/feedwire/feedwire, " + version.String() + ")",
		Judge:     judge,
	}
	var err error
	if c.api, err = api.New(account, env, service); err != nil {
		return nil, err
	}
	return c, settings.Err()
}

func judge(response *api.Response) error {
	if response.OK() {
		return nil
	}
	var problem struct {
		Code       int
		Message    string
		RetryAfter float64 `json:"retry_after"`
	}
	response.Decode(&problem)
	code := strconv.Itoa(problem.Code)
	refusal := response.Refusal(code, problem.Message)
	switch {
	case code == tooManyEdits:
		return &network.RetryError{Err: refusal, After: api.Seconds(problem.RetryAfter)}
	case response.Status == http.StatusTooManyRequests:
		return response.Limited(refusal, api.Seconds(problem.RetryAfter))
	case code == unknownWebhook, code == unknownChannel, code == forumOnly, code == needsThread:
		return &network.AccountError{Err: refusal}
	default:
		return response.Err(code, problem.Message)
	}
}

func (c *client) Check(ctx context.Context) (string, error) {
	var webhook struct {
		Name  string
		Guild string `json:"guild_id"`
	}
	if err := c.api.Get(ctx, "", nil, &webhook); err != nil {
		return "", api.Preparing(err)
	}
	c.guild.Store(&webhook.Guild)
	return "the webhook " + webhook.Name, nil
}
