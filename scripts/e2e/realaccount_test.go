//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/services/publisher/accounts"
	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/journal"
)

// realAccount is an account on a network's real server.
type realAccount struct {
	kind         string
	settings     map[string]string
	credential   string // The setting that holds its token or password.
	cannotDelete bool

	// timeline reads the posts as a reader would see them, without our client.
	timeline func(*testing.T) []shownPost
}

type shownPost struct {
	text     string
	hasImage bool
}

// testRealAccount is what every real server is put through.
func testRealAccount(t *testing.T, account realAccount) {
	t.Run("posts, edits and deletes", account.followsABlog)
	t.Run("checks credentials", account.checksCredentials)
	t.Run("fits a long post and a large image", account.fitsALargePost)
	t.Run("resumes without posting twice", account.resumes)
}

// expect waits until so many posts have a word in them, and returns those.
func (a realAccount) expect(t *testing.T, word string, count int) (posts []shownPost) {
	t.Helper()
	rig.Eventually(t, fmt.Sprintf("%d posts say %s", count, word), func() bool {
		posts = slices.DeleteFunc(a.timeline(t), func(post shownPost) bool { return !strings.Contains(post.text, word) })
		return len(posts) == count
	})
	return posts
}

func (a realAccount) open(t *testing.T, env network.Env) network.Client {
	t.Helper()
	kind, _ := accounts.Find(a.kind)
	client, err := kind.Open(network.Account{ID: "real", Settings: a.settings}, env)
	rig.Must(t, err)
	return client
}

func (a realAccount) compose(t *testing.T, client network.Client, key string, item feed.Item) network.Send {
	t.Helper()
	kind, _ := accounts.Find(a.kind)
	template, _ := network.ParseTemplate(kind.Template)
	item.URL = "http://127.0.0.1/" + key
	message, err := client.Compose(t.Context(), template, event.Event{Data: event.Data{Feed: event.Feed{Title: "Blög"}, Item: item}})
	rig.Must(t, err)
	return network.Send{Key: key, Started: time.Now(), Message: message, Download: noiseImage}
}

// noiseImage is 3 MB that do not compress.
func noiseImage(context.Context, string) ([]byte, error) {
	pixels := image.NewNRGBA(image.Rect(0, 0, 1000, 750))
	_, _ = rand.NewChaCha8([32]byte{}).Read(pixels.Pix)
	var encoded bytes.Buffer
	err := png.Encode(&encoded, pixels)
	return encoded.Bytes(), err
}

// followsABlog goes through the real binary, which is killed between the post and its edit.
func (a realAccount) followsABlog(t *testing.T) {
	blog := rig.NewBlog(t, "Ancient")
	account := map[string]string{"id": "real", "type": a.kind}
	maps.Copy(account, a.settings)
	settings, _ := json.Marshal(account)
	feedwire := rig.Serve(t, fmt.Sprintf(`
schedule: {mode: manual}
feeds: [{id: blog, url: %q}]
accounts: [%s]
automations: [{id: announce, feeds: [blog], accounts: [real], remove_deleted: true}]
`, blog.URL, settings))
	defer func() {
		if t.Failed() && feedwire.Running() {
			t.Logf("the journal: %+v", feedwire.Journal(""))
		}
	}()
	deliver := func() {
		feedwire.Sync()
		feedwire.Drain()
	}
	deliver()

	blog.Add(rig.Article{Title: "Original", Published: time.Now().Add(-time.Minute)})
	deliver()
	a.expect(t, "Original", 1)
	a.expect(t, "Ancient", 0)

	feedwire.Kill()
	feedwire.Start()
	blog.Retitle("Original", "Corrected")
	deliver()
	a.expect(t, "Corrected", 1)
	a.expect(t, "Original", 0)

	blog.Delete("Corrected")
	deliver()
	if !a.cannotDelete {
		a.expect(t, "Corrected", 0)
	} else if !slices.ContainsFunc(feedwire.Journal(""), func(entry journal.Entry) bool { return strings.Contains(entry.Reason, "does not delete") }) {
		t.Errorf("the journal does not say that the post stays: %+v", feedwire.Journal(""))
	}
}

func (a realAccount) checksCredentials(t *testing.T) {
	if who, err := a.open(t, accountstest.Env(t)).Check(t.Context()); err != nil || !strings.Contains(who, "bot") {
		t.Errorf("checked as %q: %v", who, err)
	}
	a.settings = maps.Clone(a.settings)
	a.settings[a.credential] = "tk_" + strings.Repeat("0", 29)
	client := a.open(t, accountstest.Env(t))
	_, checkErr := client.Check(t.Context())
	_, postErr := client.Post(t.Context(), a.compose(t, client, "refused", feed.Item{Title: "Refused"}))
	for _, err := range []error{checkErr, postErr} {
		if _, ok := errors.AsType[*network.AccountError](err); !ok {
			t.Errorf("wrong credentials gave %T: %v", err, err)
		}
	}
}

func (a realAccount) fitsALargePost(t *testing.T) {
	client := a.open(t, accountstest.Env(t))
	item := feed.Item{Title: "Lengthy " + strings.Repeat(`"größe" 👩‍👩‍👧‍👦 `, 1200), Image: "http://127.0.0.1/noise.png"}
	receipt, err := client.Post(t.Context(), a.compose(t, client, "long", item))
	if err != nil || receipt.Note != "" {
		t.Fatal(err, receipt.Note)
	}
	item.Title = "Still " + item.Title
	if _, err := client.(network.Editor).Edit(t.Context(), receipt, a.compose(t, client, "long2", item)); err != nil {
		t.Fatal(err)
	}
	if post := a.expect(t, "Still Lengthy", 1)[0]; !post.hasImage || !strings.Contains(post.text, "127.0.0.1/long2") {
		t.Errorf("image: %v; the post ends in %q", post.hasImage, post.text[len(post.text)-100:])
	}
}

// lossyTransport loses the first request that carries a word, or else its answer.
type lossyTransport struct {
	http.RoundTripper
	word     string
	delivers bool
}

func (l *lossyTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	var body []byte
	if request.Body != nil {
		body, _ = io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	if l.word == "" || !bytes.Contains(body, []byte(l.word)) {
		return l.RoundTripper.RoundTrip(request)
	}
	if l.word = ""; l.delivers {
		if response, err := l.RoundTripper.RoundTrip(request); err == nil {
			response.Body.Close()
		}
	}
	return nil, io.ErrUnexpectedEOF
}

func (a realAccount) resumes(t *testing.T) {
	for word, delivers := range map[string]bool{"LostAnswer": true, "LostRequest": false} {
		var waited time.Duration
		env := accountstest.Env(t)
		env.Now = func() time.Time { return time.Now().Add(waited) }
		env.HTTP.Transport = &lossyTransport{env.HTTP.Transport, word, delivers}
		client := a.open(t, env)
		send := a.compose(t, client, word, feed.Item{Title: word + ": it's <here> & \"there\", @you"})
		_, err := client.Post(t.Context(), send)
		if err == nil {
			t.Fatal("nothing was lost")
		}
		if delivers {
			a.expect(t, word, 1)
		}
		restarted := a.open(t, env).(network.Resumer)
		for range 2 {
			if unknown, ok := errors.AsType[*network.UnknownError](err); ok {
				waited += unknown.After
				_, err = restarted.Resume(t.Context(), send)
			}
		}
		rig.Must(t, err)
		a.expect(t, word, 1)
	}
}
