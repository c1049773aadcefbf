// Package webhook delivers events to any HTTP endpoint, signed as Standard Webhooks.
package webhook

import (
	"context"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/event"
)

// Network describes webhook accounts.
var Network = network.Network{
	Type: "webhook",
	Name: "Webhook",
	Fields: []network.Field{
		{Name: "url", Help: "The address that receives each event", Required: true},
		{Name: "secret", Help: "The signing secret: whsec_ and then base64", Secret: true},
		{Name: "body", Help: "A template to send in place of the CloudEvent"},
	},
	Template: "{{.title}} {{.url}}",
	Stream:   true,
	Open:     open,
}

type client struct {
	api    *api.Client
	signer *standardwebhooks.Webhook // Nil without a secret.
	body   *body                     // Nil to send the CloudEvent.
}

func open(account network.Account, env network.Env) (network.Client, error) {
	var c client
	var err error
	secret := account.Settings["secret"]
	service := api.Service{URL: account.Settings["url"], Secrets: []string{secret}, KeepAlive: true, Judge: judge}
	if c.api, err = api.New(account, env, service); err != nil {
		return nil, err
	}
	if c.signer, err = newSigner(secret); err != nil {
		return nil, err
	}
	if c.body, err = parseBody(account); err != nil {
		return nil, err
	}
	return &c, nil
}

func newSigner(secret string) (*standardwebhooks.Webhook, error) {
	if secret == "" {
		return nil, nil
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil || len(key) == 0 {
		return nil, &network.SettingError{Field: "secret", Problem: `must be whsec_ and then base64; make one with: echo "whsec_$(openssl rand -base64 32)"`}
	}
	return standardwebhooks.NewWebhookRaw(key)
}

// judge retries nearly everything, since a receiver's 4xx is usually a bad deployment.
func judge(response *api.Response) error {
	switch {
	case response.OK():
		return nil
	case response.Status == http.StatusGone:
		return &network.AccountError{Err: response.Refusal("", "")}
	case response.Status == http.StatusTooManyRequests:
		return response.Limited(response.Refusal("", ""), 0)
	default:
		return &network.RetryError{Err: response.Refusal("", ""), After: response.RetryAfter()}
	}
}

func (c *client) Check(ctx context.Context) (string, error) {
	if err := c.api.Reach(ctx); err != nil {
		return "", err
	}
	return "a receiver at " + c.api.Host(), nil
}

func (c *client) Compose(_ context.Context, template *network.Template, e event.Event) (network.Message, error) {
	spans, err := template.RenderData(e)
	if err != nil {
		return network.Message{}, err
	}
	e.Data.Text = spans.String()
	if c.body == nil {
		return network.Message{Text: e.Data.Text, Length: utf8.RuneCountInString(e.Data.Text), Body: e.JSON()}, nil
	}
	body, err := c.body.render(e)
	return network.Message{Text: string(body), Length: utf8.RuneCount(body), Body: body}, err
}

func (c *client) Post(ctx context.Context, send network.Send) (network.Receipt, error) {
	now := time.Now()
	call := api.Request{
		Body:   send.Message.Body,
		Type:   event.ContentType,
		Header: http.Header{"Webhook-Id": {send.Key}, "Webhook-Timestamp": {strconv.FormatInt(now.Unix(), 10)}},
	}
	if c.body != nil {
		call.Type = c.body.contentType
	}
	if c.signer != nil {
		signature, err := c.signer.Sign(send.Key, now, call.Body)
		if err != nil {
			return network.Receipt{}, &network.PermanentError{Err: err}
		}
		call.Header["Webhook-Signature"] = []string{signature}
	}
	if err := c.api.Do(ctx, call, nil); err != nil {
		return network.Receipt{}, err
	}
	return network.Receipt{ID: send.Key}, nil
}

// Resume sends again: the receiver knows a repeat by its webhook-id.
func (c *client) Resume(ctx context.Context, send network.Send) (network.Receipt, error) {
	return c.Post(ctx, send)
}
