// Package picture fetches an item's image and makes it small enough for a network.
package picture

import (
	"context"
	"errors"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/event"
)

// Limits is what a network takes.
type Limits struct {
	Bytes int
	Side  int // The longer side, in pixels.
}

// Picture is an image that is ready to upload.
type Picture struct {
	Data          []byte
	Format        string // jpeg, png or gif.
	Width, Height int
}

// Type returns the media type.
func (p Picture) Type() string { return "image/" + p.Format }

// File returns the picture as a form's field.
func (p Picture) File(field string) api.File {
	return api.File{Field: field, Name: "image." + p.Format, Type: p.Type(), Data: p.Data}
}

// Of returns the address of an item's image, if the account wants one.
func Of(e event.Event, wanted bool) string {
	if !wanted {
		return ""
	}
	return e.Data.Item.Image
}

// fetch returns the message's picture. Without one it returns nil, and a note if
// there should have been one: no image is worth losing the post for.
func fetch(ctx context.Context, send network.Send, limits Limits) (*Picture, string) {
	if send.Message.Image == "" || send.Download == nil {
		return nil, ""
	}
	data, err := send.Download(ctx, send.Message.Image)
	if err != nil {
		return nil, leftOut(err)
	}
	picture, err := fit(ctx, data, limits)
	if err != nil {
		return nil, leftOut(err)
	}
	return picture, ""
}

// Upload fetches the picture for a network that takes it ahead of the post. It
// fails only when waiting would help, and otherwise notes what went wrong.
func Upload(ctx context.Context, send network.Send, limits Limits, upload func(Picture) error) (string, error) {
	picture, note := fetch(ctx, send, limits)
	if picture == nil {
		return note, nil
	}
	err := upload(*picture)
	if _, wait := errors.AsType[*network.RetryError](err); wait || err == nil {
		return "", err
	}
	return leftOut(err), nil
}

// Attach is for a network that takes the picture with the post. If it refuses
// the two, post is called again with nil.
func Attach(ctx context.Context, send network.Send, limits Limits, post func(*Picture) error) (string, error) {
	picture, note := fetch(ctx, send, limits)
	err := post(picture)
	if picture != nil && api.Permanent(err) {
		return leftOut(err), post(nil)
	}
	return note, err
}

// leftOut is the note for a post that goes without its image.
func leftOut(reason error) string { return "the image was left out: " + reason.Error() }
