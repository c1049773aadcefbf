// Package ntfy sends push notifications through an ntfy server.
package ntfy

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/markup"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/readback"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/setting"
	"github.com/feedwire/feedwire/services/publisher/network"
)

// Network describes ntfy accounts.
var Network = network.Network{
	Type: "ntfy",
	Name: "ntfy",
	Fields: []network.Field{
		{Name: "topic", Help: "The topic; on a public server, whoever knows it can read it", Required: true},
		{Name: "url", Help: "The server, if it is not https://ntfy.sh"},
		{Name: "token", Help: "An access token (tk_…), for a protected topic", Secret: true},
		{Name: "title", Help: "A template for the notification's title; by default the feed's title"},
		{Name: "priority", Help: "min, low, default, high or max; or 1 to 5"},
		{Name: "tags", Help: "Tags or emoji names, with commas between"},
		{Name: "markdown", Help: "true if the template is Markdown"},
		setting.Image,
	},
	Template: "{{.title}}\n{{with .diff}}{{.}}\n{{end}}{{.url}}",
	Open:     open,
}

type client struct {
	api                   *api.Client
	reader                readback.Reader
	topic, priority, tags string
	title                 *network.Template
	style                 markup.Style
	markdown, images      bool
}

func open(account network.Account, env network.Env) (network.Client, error) {
	settings := setting.Read(account)
	c := &client{
		topic:    settings.Like("topic", `[\w-]{1,64}`, "at most 64 letters, digits, - and _"),
		priority: settings.OneOf("priority", "min", "low", "default", "high", "max", "urgent", "1", "2", "3", "4", "5"),
		tags:     settings.Text("tags"),
		markdown: settings.Bool("markdown", false),
		images:   settings.Bool("image", true),
	}
	if c.markdown {
		c.style = markup.Markdown
	}
	var err error
	if c.title, err = network.ParseTemplate(cmp.Or(settings.Text("title"), "{{.feed.title}}")); err != nil {
		settings.Refuse("title", err.Error())
	}
	service := api.Service{URL: cmp.Or(settings.Text("url"), "https://ntfy.sh"), Token: settings.Text("token"), Judge: judge}
	if c.api, err = api.New(account, env, service); err != nil {
		return nil, err
	}
	c.reader.API, c.reader.Page = c.api, c.page
	return c, settings.Err()
}

// ntfy does not say how long its limits last.
const (
	refillTime = 5 * time.Second
	quotaWait  = time.Hour
	dailyQuota = 42908
)

func judge(response *api.Response) error {
	if response.OK() {
		return nil
	}
	var problem struct {
		Code  int
		Error string
	}
	response.Decode(&problem)
	code := strconv.Itoa(problem.Code)
	if response.Status != http.StatusTooManyRequests {
		return response.Err(code, problem.Error)
	}
	wait := refillTime
	if problem.Code == dailyQuota {
		wait = quotaWait
	}
	return response.Limited(response.Refusal(code, problem.Error), cmp.Or(response.RetryAfter(), wait))
}

type user struct {
	Username string
	Limits   struct {
		CacheSeconds float64 `json:"messages_expiry_duration"`
	}
}

func (c *client) user(ctx context.Context) (user, error) {
	var me user
	err := c.api.Get(ctx, "v1/account", nil, &me)
	return me, err
}

// Check cannot prove that the topic may be written to: only a post would.
func (c *client) Check(ctx context.Context) (string, error) {
	me, err := c.user(ctx)
	if err != nil {
		return "", api.Preparing(err)
	}
	if me.Username == "*" {
		me.Username = "an anonymous user"
	}
	return me.Username + " at " + c.api.Host(), nil
}
