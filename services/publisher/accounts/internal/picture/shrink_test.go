package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestNoiseIsShrunkUntilItFits(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 600, 400))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, noise)
	got, err := fit(t.Context(), encoded.Bytes(), Limits{Bytes: 20_000, Side: 2000})
	if err != nil || len(got.Data) > 20_000 || got.Width < 200 {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestAHugeImageIsNeverDecoded(t *testing.T) {
	header := []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00")
	if _, err := fit(t.Context(), header, Limits{Bytes: 1000, Side: 100}); err == nil || !strings.Contains(err.Error(), "65535×65535") {
		t.Errorf("got %v", err)
	}
}

func TestAPhotoIsTurnedUpright(t *testing.T) {
	stored := image.NewGray(image.Rect(0, 0, 64, 32))
	draw.Draw(stored, image.Rect(0, 0, 16, 16), image.White, image.Point{}, draw.Src)
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, stored, nil)

	// Where the stored top left corner belongs, for each orientation.
	for i, corner := range []image.Point{{4, 4}, {60, 4}, {60, 28}, {4, 28}, {4, 4}, {28, 4}, {28, 60}, {4, 60}} {
		exif := []byte("\xff\xe1\x00\x1eExif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00?\x00\x00")
		exif[len(exif)-3] = byte(i + 1)
		got, err := fit(t.Context(), slices.Insert(slices.Clone(encoded.Bytes()), 2, exif...), Limits{Bytes: 1 << 20, Side: 100})
		if err != nil {
			t.Fatal(err)
		}
		shown, _ := jpeg.Decode(bytes.NewReader(got.Data))
		if color.GrayModel.Convert(shown.At(corner.X, corner.Y)).(color.Gray).Y < 200 || (got.Width < got.Height) != (i >= 4) {
			t.Errorf("orientation %d: the corner is not at %v of %d×%d", i+1, corner, got.Width, got.Height)
		}
	}
}

func TestBrokenExifIsUpright(t *testing.T) {
	for _, exif := range []string{"", "II*\x00\xff\xff\xff\xff", "MM\x00*\x00\x00\x00\x08\xff\xff\x01\x12"} {
		if got := orientation([]byte("Exif\x00\x00" + exif)); got != upright {
			t.Errorf("%q gave %v", exif, got)
		}
	}
}
