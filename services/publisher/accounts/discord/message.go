package discord

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/picture"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/codec"
)

// Discord takes 10 MiB for the whole request.
var imageLimits = picture.Limits{Bytes: 8 << 20, Side: 4096}

type payload struct {
	Content     string         `json:"content"`
	Mentions    mentions       `json:"allowed_mentions"`
	Username    string         `json:"username,omitempty"`
	Avatar      string         `json:"avatar_url,omitempty"`
	ThreadName  string         `json:"thread_name,omitempty"`
	Attachments []attachmentID `json:"attachments,omitzero"` // Nil keeps those that a message has.
}

type attachmentID struct {
	ID int `json:"id"`
}

// sent is kept with a receipt.
type sent struct{ Thread, Image string }

func (c *client) Post(ctx context.Context, send network.Send) (network.Receipt, error) {
	post, err := network.Unpack[draft](send.Message.Body)
	if err != nil {
		return network.Receipt{}, err
	}
	// Only the webhook's own description names the server, which a link needs.
	if c.guild.Load() == nil {
		if _, err := c.Check(ctx); api.Final(err) {
			c.guild.Store(new(string))
		}
	}
	call := api.Request{Query: inThread(c.thread)}
	call.Query.Set("wait", "true") // Otherwise there is no id, and failures are silent.
	body := payload{Content: post.Content, Mentions: post.Mentions, Username: c.username, Avatar: c.avatar, ThreadName: post.ThreadName}
	var created struct {
		ID      string
		Channel string `json:"channel_id"`
	}
	state := sent{Thread: c.thread}
	note, err := c.send(ctx, call, body, send, &state, &created)
	if c.forum {
		state.Thread = created.Channel
	}
	receipt := network.Receipt{ID: created.ID, State: codec.Marshal(state), Note: note}
	if guild := c.guild.Load(); guild != nil && *guild != "" {
		receipt.URL = "https://discord.com/channels/" + *guild + "/" + created.Channel + "/" + created.ID
	}
	return receipt, err
}

func (c *client) Edit(ctx context.Context, receipt network.Receipt, send network.Send) (network.Receipt, error) {
	post, bodyErr := network.Unpack[draft](send.Message.Body)
	state, stateErr := network.Unpack[sent](receipt.State)
	if err := cmp.Or(bodyErr, stateErr); err != nil {
		return receipt, err
	}
	body := payload{Content: post.Content, Mentions: post.Mentions}
	if state.Image == send.Message.Image {
		send.Message.Image = ""
	} else {
		body.Attachments, state.Image = []attachmentID{}, ""
	}
	note, err := c.send(ctx, onMessage(http.MethodPatch, receipt, state), body, send, &state, nil)
	if api.Refused(err).Code == unknownMessage {
		return receipt.WithNote(network.Gone), nil
	}
	receipt.State = codec.Marshal(state)
	return receipt.WithNote(note), err
}

func (c *client) Delete(ctx context.Context, receipt network.Receipt) error {
	state, err := network.Unpack[sent](receipt.State)
	if err == nil {
		err = c.api.Do(ctx, onMessage(http.MethodDelete, receipt, state), nil)
	}
	if api.Refused(err).Code == unknownMessage {
		return nil
	}
	return err
}

// send makes a call with the message's image if it can, and then records that in state.
func (c *client) send(ctx context.Context, call api.Request, body payload, send network.Send, state *sent, result any) (string, error) {
	call.JSON = body
	return picture.Attach(ctx, send, imageLimits, func(image *picture.Picture) error {
		if image == nil {
			return c.api.Do(ctx, call, result)
		}
		body.Attachments = []attachmentID{{ID: 0}}
		err := c.api.Do(ctx, call.WithForm(map[string]string{"payload_json": api.JSON(body)}, image.File("files[0]")), result)
		if err == nil {
			state.Image = send.Message.Image
		}
		return err
	})
}

func onMessage(method string, receipt network.Receipt, state sent) api.Request {
	return api.Request{Method: method, Path: "messages/" + url.PathEscape(receipt.ID), Query: inThread(state.Thread), Limit: method}
}

func inThread(thread string) url.Values {
	if thread == "" {
		return url.Values{}
	}
	return url.Values{"thread_id": {thread}}
}
