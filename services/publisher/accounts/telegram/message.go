package telegram

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/picture"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/codec"
)

// Telegram takes 10 MB, and a width and height that add up to 10,000.
var photoLimits = picture.Limits{Bytes: 10_000_000, Side: 5000}

// sent is kept with a receipt.
type sent struct {
	Chat, Message int64
	Image         string // Empty unless the message is a photo.
}

type message struct {
	ID   int64 `json:"message_id"`
	Chat struct {
		ID       int64
		Username string
	}
}

func (c *client) Post(ctx context.Context, send network.Send) (network.Receipt, error) {
	post, err := network.Unpack[draft](send.Message.Body)
	if err != nil {
		return network.Receipt{}, err
	}
	var answer struct{ Result message }
	var image string
	note, err := picture.Attach(ctx, send, photoLimits, func(photo *picture.Picture) error {
		method, parameters := "sendMessage", object{"text": post.Text}
		if image = ""; photo != nil {
			method, parameters, image = "sendPhoto", object{"caption": post.Caption}, send.Message.Image
		}
		parameters["chat_id"], parameters["parse_mode"], parameters["disable_notification"] = c.currentChat(), "HTML", c.silent
		if c.thread != 0 {
			parameters["message_thread_id"] = c.thread
		}
		err := c.call(ctx, method, parameters, photo, &answer)
		if api.Refused(err).Code == migrated {
			parameters["chat_id"] = c.currentChat()
			err = c.call(ctx, method, parameters, photo, &answer)
		}
		return err
	})
	made := answer.Result
	state := codec.Marshal(sent{Chat: made.Chat.ID, Message: made.ID, Image: image})
	return network.Receipt{ID: strconv.FormatInt(made.ID, 10), URL: made.link(), State: state, Note: note}, err
}

// link is empty for private chats and small groups, whose messages have none.
func (m message) link() string {
	channel, isChannel := strings.CutPrefix(strconv.FormatInt(m.Chat.ID, 10), "-100")
	if !isChannel {
		return ""
	}
	return fmt.Sprintf("https://t.me/%s/%d", cmp.Or(m.Chat.Username, "c/"+channel), m.ID)
}

func (c *client) Edit(ctx context.Context, receipt network.Receipt, send network.Send) (network.Receipt, error) {
	post, bodyErr := network.Unpack[draft](send.Message.Body)
	state, stateErr := network.Unpack[sent](receipt.State)
	if err := cmp.Or(bodyErr, stateErr); err != nil {
		return receipt, err
	}
	if state.Image == "" || state.Image == send.Message.Image {
		send.Message.Image = ""
	}
	note, err := picture.Attach(ctx, send, photoLimits, func(photo *picture.Picture) error {
		method, parameters := editing(post, state, photo)
		parameters["chat_id"], parameters["message_id"] = state.Chat, state.Message
		err := c.call(ctx, method, parameters, photo, nil)
		if api.Refused(err).Code == unchanged {
			err = nil
		}
		if err == nil && photo != nil {
			state.Image = send.Message.Image
		}
		return err
	})
	if api.Refused(err).Code == gone {
		return receipt.WithNote(network.Gone), nil
	}
	receipt.State = codec.Marshal(state)
	return receipt.WithNote(note), err
}

func editing(post draft, state sent, photo *picture.Picture) (method string, parameters object) {
	switch {
	case photo != nil:
		return "editMessageMedia", object{"media": object{"type": "photo", "media": "attach://photo", "caption": post.Caption, "parse_mode": "HTML"}}
	case state.Image != "":
		return "editMessageCaption", object{"caption": post.Caption, "parse_mode": "HTML"}
	default:
		return "editMessageText", object{"text": post.Text, "parse_mode": "HTML"}
	}
}

func (c *client) Delete(ctx context.Context, receipt network.Receipt) error {
	state, err := network.Unpack[sent](receipt.State)
	if err == nil {
		err = c.call(ctx, "deleteMessage", object{"chat_id": state.Chat, "message_id": state.Message}, nil, nil)
	}
	if api.Refused(err).Code == gone {
		return nil
	}
	return err
}
