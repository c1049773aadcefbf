package mastodon

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/rivo/uniseg"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/markup"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/picture"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/services/publisher/network/prose"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
)

const (
	statuses       = "api/v1/statuses"
	maxDescription = 400
)

var style = markup.Style{Mentions: true}

type status struct {
	Text       string   `json:"status"`
	Type       string   `json:"content_type"` // Some servers would otherwise read feed text as Markdown.
	Warning    string   `json:"spoiler_text,omitempty"`
	Visibility string   `json:"visibility,omitempty"`
	Language   string   `json:"language,omitempty"`
	Media      []string `json:"media_ids,omitempty"`
}

type draft struct {
	Status      status
	Description string // Of the image.
}

func (c *client) Compose(ctx context.Context, template *network.Template, e event.Event) (network.Message, error) {
	server, err := c.describe(ctx)
	if err != nil {
		return network.Message{}, err
	}
	length := func(text string) int { return uniseg.GraphemeClusterCount(c.defaults.Warning) + server.length(text) }
	post, image := draft{Status: c.defaults}, picture.Of(e, c.images)
	if post.Status.Text, _, err = style.Write(template, e, server.limit(), length); err != nil {
		return network.Message{}, err
	}
	if image != "" {
		post.Description = prose.Cut(e.Data.Item.Title, maxDescription)
	}
	text := post.Status.Text
	return network.Message{Text: text, Length: length(text), Limit: server.limit(), Image: image, Body: codec.Marshal(post)}, nil
}

func (c *client) Post(ctx context.Context, send network.Send) (network.Receipt, error) {
	body, receipt, err := c.prepare(ctx, network.Receipt{}, send)
	if err != nil {
		return network.Receipt{}, err
	}
	var created struct{ ID, URL string }
	err = c.api.Do(ctx, api.Request{Path: statuses, Header: http.Header{"Idempotency-Key": {send.Key}}, JSON: body}, &created)
	if notFound(err) {
		err = api.Preparing(err) // The address is not a Mastodon server's.
	}
	receipt.ID, receipt.URL = created.ID, created.URL
	return receipt, err
}

func (c *client) Edit(ctx context.Context, post network.Receipt, send network.Send) (network.Receipt, error) {
	body, receipt, err := c.prepare(ctx, post, send)
	if err != nil {
		return post, err
	}
	body.Visibility = ""
	err = c.api.Do(ctx, api.Request{Method: http.MethodPut, Path: statusPath(post), JSON: body, Limit: "edit"}, nil)
	if notFound(err) {
		return post.WithNote(network.Gone), nil
	}
	return receipt, err
}

func (c *client) Delete(ctx context.Context, post network.Receipt) error {
	err := c.api.Do(ctx, api.Request{Method: http.MethodDelete, Path: statusPath(post), Limit: "delete"}, nil)
	if !notFound(err) {
		return err
	}
	// A server that cannot delete gives the same answer as for a post that is gone.
	var still struct{ ID string }
	if c.api.Get(ctx, statusPath(post), nil, &still) == nil && still.ID != "" {
		return &network.PermanentError{Err: errors.New(c.api.Host() + " does not delete posts through its API")}
	}
	return nil
}

func statusPath(post network.Receipt) string { return statuses + "/" + url.PathEscape(post.ID) }
