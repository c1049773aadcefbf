package accounts_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/publisher/accounts"
	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

const articleURL = "https://blog.example.org/2026/first_post?from=feed"

var article = feed.Item{ID: "1", Title: "First post", URL: articleURL, Summary: "What it is about"}

// fixture is one account on its own server, with a clock that only the test moves.
type fixture struct {
	*testing.T
	kind    string
	server  *accountstest.Server
	network network.Network
	account network.Account
	env     network.Env
	client  network.Client
	images  map[string][]byte // By URL.
	sends   int
}

func start(t *testing.T, kind string, settings map[string]string) *fixture {
	t.Helper()
	f := &fixture{T: t, kind: kind, server: accountstest.Start(t, kind), env: accountstest.Env(t), images: map[string][]byte{}}
	f.env.Now = f.server.Now
	f.network, _ = accounts.Find(f.server.Type)
	f.account = network.Account{ID: "test", Settings: maps.Clone(f.server.Settings)}
	maps.Copy(f.account.Settings, settings)
	f.restart()
	return f
}

// restart replaces the client, keeping only its stored login.
func (f *fixture) restart() {
	f.Helper()
	var err error
	f.client, err = f.network.Open(f.account, f.env)
	f.succeeds(err)
}

// forKinds runs a test on every kind of account, or on those named.
func forKinds(t *testing.T, test func(*fixture), kinds ...string) {
	t.Parallel()
	if kinds == nil {
		kinds = accountstest.Kinds()
	}
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { test(start(t, kind, nil)) })
	}
}

// kindsThat lists the kinds of account, webhooks apart, whose client is a T.
func kindsThat[T any](t *testing.T) []string {
	var kinds []string
	for _, kind := range accountstest.Kinds() {
		if _, is := start(t, kind, nil).client.(T); is && kind != "webhook" {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func newEvent(item feed.Item) event.Event {
	return event.Make("e1", event.New, time.Date(2026, 3, 6, 9, 0, 0, 0, time.UTC), event.Data{Feed: event.Feed{ID: "blog", Title: "The blog"}, Item: item})
}

// compose uses the network's own template when given none.
func (f *fixture) compose(text string, e event.Event) (network.Send, error) {
	f.Helper()
	if text == "" {
		text = f.network.Template
	}
	template, err := network.ParseTemplate(text)
	f.succeeds(err)
	message, err := f.client.Compose(f.Context(), template, e)
	f.sends++
	return network.Send{Key: fmt.Sprintf("key_%d", f.sends), Started: f.server.Now(), Message: message, Download: f.download}, err
}

func (f *fixture) send(template string, item feed.Item) network.Send {
	f.Helper()
	send, err := f.compose(template, newEvent(item))
	f.succeeds(err)
	return send
}

func (f *fixture) post(template string, item feed.Item) network.Receipt {
	f.Helper()
	receipt, err := f.client.Post(f.Context(), f.send(template, item))
	f.succeeds(err)
	return receipt
}

func (f *fixture) edit(receipt network.Receipt, item feed.Item) network.Receipt {
	f.Helper()
	receipt, err := f.client.(network.Editor).Edit(f.Context(), receipt, f.send("", item))
	f.succeeds(err)
	return receipt
}

// resume waits whenever it is asked to, as the publisher does.
func (f *fixture) resume(send network.Send) (receipt network.Receipt, err error) {
	for range 3 {
		receipt, err = f.client.(network.Resumer).Resume(f.Context(), send)
		again, ok := errors.AsType[*network.UnknownError](err)
		if !ok {
			break
		}
		f.server.Advance(again.After)
	}
	return receipt, err
}

func (f *fixture) download(_ context.Context, url string) ([]byte, error) {
	if data, ok := f.images[url]; ok {
		return data, nil
	}
	return nil, errors.New("404 Not Found")
}

// illustrated returns the article with an image of noise, which does not compress.
func (f *fixture) illustrated(width, height int) feed.Item {
	pixels := image.NewRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(pixels.Pix)
	var encoded bytes.Buffer
	f.succeeds((&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&encoded, pixels))
	item := article
	item.Image = fmt.Sprintf("https://blog.example.org/%dx%d.png", width, height)
	f.images[item.Image] = encoded.Bytes()
	return item
}

func (f *fixture) onlyPost() accountstest.Post {
	f.Helper()
	posts := f.server.Posts()
	if len(posts) != 1 {
		f.Fatalf("the network has %d posts, want 1: %+v", len(posts), posts)
	}
	return posts[0]
}

func (f *fixture) succeeds(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) contains(text string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.Errorf("%q is missing from %q", part, text)
		}
	}
}

// fails checks an error's type, and that it gives no secret away.
func fails[E error](f *fixture, err error) E {
	f.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok {
		f.Fatalf("got %T (%v), want %T", err, err, typed)
	}
	if strings.Contains(err.Error(), accountstest.Secret) {
		f.Errorf("the error shows a secret: %v", err)
	}
	return typed
}

func retitled(title string) feed.Item {
	item := article
	item.Title = title
	return item
}
