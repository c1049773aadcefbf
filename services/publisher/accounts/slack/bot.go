package slack

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/login"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/readback"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/setting"
	"github.com/feedwire/feedwire/services/publisher/network"
)

type bot struct {
	composer
	api     *api.Client
	login   *login.Keeper // Nil unless the app rotates its tokens.
	reader  readback.Reader
	channel atomic.Pointer[string] // As configured, and then its id once a post has told us that.
}

func openBot(account network.Account, env network.Env, settings *setting.Reader) (network.Client, error) {
	server := strings.TrimSuffix(strings.TrimRight(cmp.Or(settings.Text("url"), "https://slack.com"), "/"), "/api")
	service := api.Service{URL: server + "/api", Secrets: []string{settings.Text("client_secret")}, Judge: judgeAPI}
	b := &bot{}
	b.channel.Store(new(settings.Text("channel")))
	if settings.Text("refresh_token") == "" {
		service.Token = settings.Text("token")
	} else {
		b.login = &login.Keeper{
			Session: env.Session,
			Expired: func(err error) bool { return api.Refused(err).Code == "token_expired" },
			Renew: func(ctx context.Context, old login.Login) (login.Login, error) {
				return b.rotate(ctx, settings, cmp.Or(old.Refresh, settings.Text("refresh_token")))
			},
		}
	}
	var err error
	if b.api, err = api.New(account, env, service); err != nil {
		return nil, err
	}
	b.reader.API, b.reader.Page = b.api, b.page
	return b, nil
}

var accountProblems = map[string]bool{
	"account_inactive": true, "channel_not_found": true, "invalid_auth": true, "invalid_token": true,
	"is_archived": true, "missing_scope": true, "no_permission": true, "no_service": true, "no_team": true,
	"not_allowed_token_type": true, "not_authed": true, "not_in_channel": true, "restricted_action": true,
	"team_disabled": true, "token_expired": true, "token_revoked": true,
}

// judgeAPI reads the body, since the Web API refuses with status 200.
func judgeAPI(response *api.Response) error {
	var answer struct{ Error, Needed string }
	response.Decode(&answer)
	if !response.OK() || answer.Error == "" {
		return response.Err(answer.Error, answer.Error)
	}
	refusal := response.Refusal(answer.Error, answer.Error+" "+answer.Needed)
	switch answer.Error {
	case "ratelimited", "rate_limited", "message_limit_exceeded":
		return response.Limited(refusal, 0)
	case "internal_error", "fatal_error", "service_unavailable", "request_timeout":
		return &network.UnknownError{Err: refusal}
	}
	if accountProblems[answer.Error] {
		return &network.AccountError{Err: refusal}
	}
	return &network.PermanentError{Err: refusal}
}

func (b *bot) rotate(ctx context.Context, settings *setting.Reader, refresh string) (login.Login, error) {
	form := url.Values{
		"grant_type": {"refresh_token"}, "refresh_token": {refresh},
		"client_id": {settings.Text("client_id")}, "client_secret": {settings.Text("client_secret")},
	}
	var tokens struct {
		Access  string `json:"access_token"`
		Refresh string `json:"refresh_token"`
	}
	call := api.Request{Path: "oauth.v2.access", Body: []byte(form.Encode()), Type: "application/x-www-form-urlencoded", Secret: refresh, Limit: "refresh"}
	err := b.api.Do(ctx, call, &tokens)
	return login.Login{Access: tokens.Access, Refresh: tokens.Refresh}, err
}

// call uses a method, each of which has a rate limit of its own.
func (b *bot) call(ctx context.Context, call api.Request, result any) error {
	call.Limit = call.Path
	return b.login.Do(ctx, b.api, call, result)
}

func (b *bot) Check(ctx context.Context) (string, error) {
	var me struct{ User, Team string }
	if err := b.call(ctx, api.Request{Path: "auth.test"}, &me); err != nil {
		return "", api.Preparing(err)
	}
	return "@" + me.User + " in " + me.Team, nil
}
