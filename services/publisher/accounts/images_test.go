package accounts_test

import (
	"bytes"
	"image"
	"testing"

	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
)

var uploaders = []string{"mastodon", "bluesky", "telegram", "discord", "matrix"}

func TestAnEditKeepsOrReplacesTheImage(t *testing.T) {
	forKinds(t, func(f *fixture) {
		has := func(want []byte) {
			f.Helper()
			if got := f.onlyPost().Image; !bytes.Equal(got, want) {
				f.Errorf("the image has %d bytes, want %d", len(got), len(want))
			}
		}
		f.server.SetQuirks(accountstest.SlowImages)
		first, second := f.illustrated(40, 30), f.illustrated(50, 30)
		original := f.images[first.Image]
		receipt := f.post("", first)
		has(original)

		delete(f.images, first.Image)
		first.Title = "Second title"
		receipt = f.edit(receipt, first)
		has(original)

		f.edit(receipt, second)
		has(f.images[second.Image])
	}, uploaders...)
}

func TestALargeImageIsShrunk(t *testing.T) {
	forKinds(t, func(f *fixture) {
		item := f.illustrated(12_000, 60)
		if note := f.post("", item).Note; note != "" {
			f.Fatal(note)
		}
		size, _, err := image.DecodeConfig(bytes.NewReader(f.onlyPost().Image))
		if f.succeeds(err); size.Width > 2000 || size.Width/size.Height != 200 {
			f.Errorf("the image is %d×%d", size.Width, size.Height)
		}
	}, uploaders...)
}

func TestAPostOutlivesItsImage(t *testing.T) {
	forKinds(t, func(f *fixture) {
		item := f.illustrated(40, 30)
		for _, spoil := range []func(){
			func() { f.server.SetQuirks(accountstest.RefusesImages) },
			func() { f.images[item.Image] = []byte("<svg/>") },
			func() { delete(f.images, item.Image) },
		} {
			spoil()
			f.contains(f.post("", item).Note, "the image was left out")
		}
		if posts := f.server.Posts(); len(posts) != 3 || posts[0].Image != nil {
			f.Errorf("got %+v", posts)
		}
	}, uploaders...)
}

func TestImagesCanBeSwitchedOff(t *testing.T) {
	forKinds(t, func(f *fixture) {
		item := f.illustrated(40, 30)
		f.post("", item)
		f.account.Settings["image"] = "false"
		f.restart()
		f.post("", item)
		if posts := f.server.Posts(); len(posts[0].Image) == 0 || len(posts[1].Image) != 0 {
			f.Errorf("the images have %d and %d bytes", len(posts[0].Image), len(posts[1].Image))
		}
	}, append([]string{"ntfy"}, uploaders...)...)
}
