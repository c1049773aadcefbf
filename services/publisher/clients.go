package publisher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/feedwire/feedwire/services/publisher/accounts"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/services/publisher/outbox"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
)

const (
	requestTimeout = 30 * time.Second
	// maxTemplates bounds an account's parsed templates, which previews of drafts add to.
	maxTemplates = 4096
)

// clients keeps one client for each account, until its settings change.
type clients struct {
	publisher *publisher
	http      *http.Client

	mu   sync.Mutex
	byID map[string]*client
}

type client struct {
	network.Client
	account         *catalog.Account
	defaultTemplate string

	mu        sync.Mutex
	templates map[string]*network.Template
}

func newClients(p *publisher) *clients {
	// Accounts are the operator's own, so the address rules for feeds do not apply.
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 256,
		IdleConnTimeout:     30 * time.Second,
	}
	return &clients{publisher: p, byID: map[string]*client{}, http: &http.Client{
		Transport:     transport,
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (c *clients) close() { c.http.CloseIdleConnections() }

func (c *clients) of(account *catalog.Account) (*client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.byID[account.ID]; known != nil && known.account == account {
		return known, nil
	}
	n, opened, err := open(account, network.Env{HTTP: c.http, Session: session{c.publisher, account}})
	if err != nil {
		return nil, err
	}
	c.byID[account.ID] = &client{Client: opened, account: account, defaultTemplate: n.Template}
	return c.byID[account.ID], nil
}

// forget drops a removed account's client, and the credentials in it.
func (c *clients) forget(accountID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.byID, accountID)
}

func open(account *catalog.Account, env network.Env) (network.Network, network.Client, error) {
	n, known := accounts.Find(account.Type)
	if !known {
		return n, nil, fmt.Errorf("this feedwire has no network %q", account.Type)
	}
	opened, err := n.Open(network.Account{ID: account.ID, Settings: account.Settings, Headers: account.Headers}, env)
	return n, opened, err
}

// compose renders an event. It posts nothing, so none of its errors leaves doubt.
func (c *client) compose(ctx context.Context, text string, e event.Event) (network.Message, error) {
	template, err := c.template(cmp.Or(text, c.defaultTemplate))
	if err != nil {
		return network.Message{}, &network.PermanentError{Err: err}
	}
	message, err := c.Compose(ctx, template, e)
	if unknown, ok := errors.AsType[*network.UnknownError](err); ok {
		return message, &network.RetryError{Err: unknown.Err, After: unknown.After}
	}
	if outbox.LeavesDoubt(err) {
		return message, &network.PermanentError{Err: err}
	}
	return message, err
}

func (c *client) template(text string) (template *network.Template, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if template = c.templates[text]; template != nil {
		return template, nil
	}
	if c.templates == nil || len(c.templates) >= maxTemplates {
		c.templates = map[string]*network.Template{}
	}
	template, err = network.ParseTemplate(text)
	c.templates[text] = template
	return template, err
}
