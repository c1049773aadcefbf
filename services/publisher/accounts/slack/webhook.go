package slack

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/setting"
	"github.com/feedwire/feedwire/services/publisher/network"
)

// webhook learns no message id, so it can neither edit, delete nor read back.
type webhook struct {
	composer
	api *api.Client
}

func openWebhook(account network.Account, env network.Env, settings *setting.Reader) (network.Client, error) {
	client, err := api.New(account, env, api.Service{URL: settings.Text("url"), Judge: judgeWebhook})
	if err != nil {
		return nil, err
	}
	return &webhook{api: client}, nil
}

func judgeWebhook(response *api.Response) error {
	code := strings.TrimSpace(string(response.Body))
	if response.Status == http.StatusNotFound || response.Status == http.StatusGone || accountProblems[code] {
		return &network.AccountError{Err: response.Refusal(code, "")}
	}
	return response.Err(code, "")
}

// Check sends a message with no text, which only a live webhook gets far enough to refuse.
func (w *webhook) Check(ctx context.Context) (string, error) {
	err := w.api.Do(ctx, api.Request{JSON: object{}}, nil)
	switch api.Refused(err).Code {
	case "no_text", "invalid_payload", "missing_text_or_fallback_or_attachments":
		return "an incoming webhook at " + w.api.Host(), nil
	}
	if err == nil {
		return "", &network.AccountError{Err: errors.New(w.api.Host() + " does not answer as an incoming webhook does")}
	}
	return "", api.Preparing(err)
}

func (w *webhook) Post(ctx context.Context, send network.Send) (network.Receipt, error) {
	return network.Receipt{}, w.api.Do(ctx, api.Request{JSON: payload(send)}, nil)
}
