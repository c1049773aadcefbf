package mastodon

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/picture"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/codec"
)

const (
	processingPolls = 6
	firstPollAfter  = 100 * time.Millisecond
)

// attached is kept with a receipt, because an edit that omits a post's media removes it.
type attached struct {
	Image string
	Media []string
}

// prepare completes a status with its image, uploading that unless the post has it already.
func (c *client) prepare(ctx context.Context, post network.Receipt, send network.Send) (status, network.Receipt, error) {
	body, bodyErr := network.Unpack[draft](send.Message.Body)
	state, stateErr := network.Unpack[attached](post.State)
	if err := cmp.Or(bodyErr, stateErr); err != nil {
		return status{}, post, err
	}
	post.Note = ""
	if state.Image != send.Message.Image || len(state.Media) == 0 {
		server, err := c.describe(ctx)
		if err != nil {
			return status{}, post, err
		}
		state = attached{Image: send.Message.Image}
		limits := picture.Limits{Bytes: cmp.Or(server.Configuration.Media.ImageBytes, 8<<20), Side: 3840}
		post.Note, err = picture.Upload(ctx, send, limits, func(image picture.Picture) (err error) {
			state.Media, err = c.upload(ctx, image, body.Description)
			return err
		})
		if err != nil {
			return status{}, post, err
		}
	}
	body.Status.Media, post.State = state.Media, codec.Marshal(state)
	return body.Status, post, nil
}

func (c *client) upload(ctx context.Context, image picture.Picture, description string) ([]string, error) {
	var media struct{ ID, URL string }
	call := api.Request{Path: "api/v2/media", Limit: "media"}.WithForm(map[string]string{"description": description}, image.File("file"))
	err := c.api.Do(ctx, call, &media)
	for poll := 0; err == nil && media.URL == ""; poll++ {
		if poll == processingPolls {
			return nil, errors.New("the server took too long to process it")
		}
		agenda.Pause(ctx, firstPollAfter<<poll)
		err = c.api.Get(ctx, "api/v1/media/"+url.PathEscape(media.ID), nil, &media)
	}
	if err != nil {
		return nil, err
	}
	return []string{media.ID}, nil
}
