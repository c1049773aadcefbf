// Package slack posts to a Slack channel, through an incoming webhook or as a bot.
package slack

import (
	"strings"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/setting"
	"github.com/feedwire/feedwire/services/publisher/network"
)

// Network describes Slack accounts.
var Network = network.Network{
	Type: "slack",
	Name: "Slack",
	Fields: []network.Field{
		{Name: "url", Help: "An incoming webhook's URL; with a token, the API's address if it is not https://slack.com/api", Secret: true},
		{Name: "token", Help: "A bot token (xoxb-…) with chat:write, which can also edit and delete", Secret: true},
		{Name: "channel", Help: "With a token: the channel's id, such as C0123456789"},
		{Name: "refresh_token", Help: "In place of token, for an app with token rotation", Secret: true},
		{Name: "client_id", Help: "With refresh_token: the app's client id"},
		{Name: "client_secret", Help: "With refresh_token: the app's client secret", Secret: true},
	},
	Template: "{{if .title}}*{{.title}}*{{else}}{{.summary}}{{end}}\n{{with .diff}}{{.}}\n{{end}}{{.url}}",
	Open:     open,
}

func open(account network.Account, env network.Env) (network.Client, error) {
	settings := setting.Read(account)
	settings.Needs("token", "channel")
	settings.Needs("refresh_token", "channel", "client_id", "client_secret")
	isBot := settings.Text("token") != "" || settings.Text("refresh_token") != ""
	switch {
	case !isBot && settings.Text("url") == "":
		settings.Refuse("url", "give an incoming webhook's URL, or else a token and a channel")
	case !isBot && settings.Text("channel") != "":
		settings.Refuse("channel", "needs a token: an incoming webhook posts only to the channel that it was made for")
	case isBot && strings.Contains(settings.Text("url"), "/services/"):
		settings.Refuse("url", "give an incoming webhook's URL or a token, not both")
	}
	if err := settings.Err(); err != nil {
		return nil, err
	}
	if isBot {
		return openBot(account, env, settings)
	}
	return openWebhook(account, env, settings)
}
