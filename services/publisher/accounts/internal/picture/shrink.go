package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // Registers the format.
	"image/jpeg"
	_ "image/png" // Registers the format.

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/webp" // Registers the format.
)

const (
	maxPixels  = 26_000_000 // A small file can decode to gigabytes.
	shrunkSide = 2000
	leastSide  = 100
	quality    = 85
)

// decoding lets one image at a time hold its pixels in memory.
var decoding = make(chan struct{}, 1)

var errFormat = errors.New("it is not a readable JPEG, PNG, GIF or WebP")

func fit(ctx context.Context, data []byte, limits Limits) (*Picture, error) {
	header, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || header.Width < 1 || header.Height < 1 {
		return nil, errFormat
	}
	if int64(header.Width)*int64(header.Height) > maxPixels {
		return nil, fmt.Errorf("%d×%d pixels are too many", header.Width, header.Height)
	}
	side, turn := max(header.Width, header.Height), orientation(data)
	if format != "webp" && turn == upright && len(data) <= limits.Bytes && side <= limits.Side {
		return &Picture{Data: data, Format: format, Width: header.Width, Height: header.Height}, nil
	}
	select {
	case decoding <- struct{}{}:
		defer func() { <-decoding }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	pixels, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, errFormat
	}
	for side = min(side, limits.Side, shrunkSide); ; side = side * 3 / 4 {
		pixels, turn = redraw(pixels, side, turn), upright
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, pixels, &jpeg.Options{Quality: quality}); err != nil {
			return nil, err
		}
		if size := pixels.Bounds().Size(); encoded.Len() <= limits.Bytes {
			return &Picture{Data: encoded.Bytes(), Format: "jpeg", Width: size.X, Height: size.Y}, nil
		}
		if side < leastSide {
			return nil, fmt.Errorf("it cannot be made smaller than %d bytes", limits.Bytes)
		}
	}
}

// redraw scales an image to a longer side and turns it upright, over white
// because JPEG has no transparency.
func redraw(source image.Image, side int, turn axes) image.Image {
	size := source.Bounds().Size()
	scale := float64(side) / float64(max(size.X, size.Y))
	fromWidth, fromHeight := float64(size.X), float64(size.Y)
	if turn.xx == 0 {
		fromWidth, fromHeight = fromHeight, fromWidth
	}
	width, height := max(int(fromWidth*scale+0.5), 1), max(int(fromHeight*scale+0.5), 1)
	target := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(target, target.Rect, image.White, image.Point{}, draw.Src)
	transform := f64.Aff3{
		turn.xx * scale, turn.xy * scale, max(-turn.xx, -turn.xy) * float64(width),
		turn.yx * scale, turn.yy * scale, max(-turn.yx, -turn.yy) * float64(height),
	}
	draw.BiLinear.Transform(target, transform, source, source.Bounds(), draw.Over, nil)
	return target
}
