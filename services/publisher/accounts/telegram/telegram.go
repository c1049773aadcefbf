// Package telegram posts to a Telegram channel, group or chat as a bot.
package telegram

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/picture"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/setting"
	"github.com/feedwire/feedwire/services/publisher/network"
)

// Network describes Telegram accounts.
var Network = network.Network{
	Type: "telegram",
	Name: "Telegram",
	Fields: []network.Field{
		{Name: "token", Help: "The bot's token, from @BotFather", Required: true, Secret: true},
		{Name: "chat", Help: "A public channel's @name, or a chat's number", Required: true},
		{Name: "thread", Help: "The number of a topic in a forum group"},
		{Name: "silent", Help: "true to post without a sound"},
		{Name: "url", Help: "The Bot API server, if it is not https://api.telegram.org"},
		setting.Image,
	},
	Template: "{{if .title}}<b>{{.title}}</b>{{else}}{{.summary}}{{end}}\n{{with .diff}}{{.}}\n{{end}}{{.url}}",
	Open:     open,
}

type object = map[string]any

type client struct {
	api            *api.Client
	chat           string
	thread         int64
	silent, images bool
	movedTo        atomic.Int64 // The chat's new number, once a group has become a supergroup.
}

func open(account network.Account, env network.Env) (network.Client, error) {
	settings := setting.Read(account)
	token := settings.Like("token", `[\w:-]+`, "as @BotFather gave it, such as 123456:ABC-DEF")
	c := &client{
		chat:   settings.Like("chat", `@\w+|-?\d+`, "a channel's @name or a number such as -1001234567890"),
		silent: settings.Bool("silent", false),
		images: settings.Bool("image", true),
	}
	c.thread, _ = strconv.ParseInt(settings.Like("thread", `\d{1,18}`, "a number"), 10, 64)
	if err := settings.Err(); err != nil {
		return nil, err
	}
	server := strings.TrimRight(cmp.Or(settings.Text("url"), "https://api.telegram.org"), "/")
	var err error
	if c.api, err = api.New(account, env, api.Service{URL: server + "/bot" + token, Secrets: []string{token}, Judge: c.judge}); err != nil {
		return nil, err
	}
	return c, nil
}

// Telegram names its problems only in words.
const (
	unchanged = "message is not modified"
	gone      = "not found"
	migrated  = "migrated"
)

var accountProblems = []string{"chat not found", "thread not found", "not enough rights to send text", "need administrator rights", "CHAT_WRITE_FORBIDDEN", "TOPIC_CLOSED"}

func (c *client) judge(response *api.Response) error {
	if response.OK() {
		return nil
	}
	var problem struct {
		Description string
		Parameters  struct {
			RetryAfter float64 `json:"retry_after"`
			MigrateTo  int64   `json:"migrate_to_chat_id"`
		}
	}
	response.Decode(&problem)
	says := func(words string) bool { return strings.Contains(problem.Description, words) }
	switch {
	case response.Status == http.StatusTooManyRequests:
		return response.Limited(response.Refusal("", problem.Description), api.Seconds(problem.Parameters.RetryAfter))
	case problem.Parameters.MigrateTo != 0:
		c.movedTo.Store(problem.Parameters.MigrateTo)
		return response.Err(migrated, problem.Description)
	case response.Status == http.StatusNotFound, slices.ContainsFunc(accountProblems, says):
		return &network.AccountError{Err: response.Refusal("", problem.Description)}
	case says(unchanged):
		return response.Err(unchanged, problem.Description)
	case says(gone):
		return response.Err(gone, problem.Description)
	default:
		return response.Err("", problem.Description)
	}
}

func (c *client) Check(ctx context.Context) (string, error) {
	var bot, chat struct {
		Result struct{ Username, Title string }
	}
	err := c.api.Get(ctx, "getMe", nil, &bot)
	if err == nil {
		err = c.api.Get(ctx, "getChat", url.Values{"chat_id": {c.currentChat()}}, &chat)
	}
	if err != nil {
		return "", api.Preparing(err)
	}
	return "@" + bot.Result.Username + " in " + cmp.Or(chat.Result.Title, c.chat), nil
}

func (c *client) currentChat() string {
	if moved := c.movedTo.Load(); moved != 0 {
		return strconv.FormatInt(moved, 10)
	}
	return c.chat
}

// call sends a method's parameters as JSON, or as a form when a photo goes with them.
func (c *client) call(ctx context.Context, method string, parameters object, photo *picture.Picture, result any) error {
	call := api.Request{Path: method, JSON: parameters}
	if photo != nil {
		fields := map[string]string{}
		for name, value := range parameters {
			if fields[name], _ = value.(string); fields[name] == "" {
				fields[name] = api.JSON(value)
			}
		}
		call = call.WithForm(fields, photo.File("photo"))
	}
	return c.api.Do(ctx, call, result)
}
