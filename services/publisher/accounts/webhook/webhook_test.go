package webhook_test

import (
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
	"github.com/feedwire/feedwire/services/publisher/accounts/webhook"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

const title = "Say \"hi\", \\ <b>&\n@you"

var sample = event.Make("e1", event.New, time.Unix(0, 0), event.Data{
	Feed: event.Feed{ID: "blog"},
	Item: feed.Item{Title: title, URL: "https://example.org/1", Content: "<p>Hi</p>", Categories: []string{"a", "b"}},
})

func prepare(t testing.TB, account network.Account) (network.Client, *network.Template, network.Send) {
	t.Helper()
	client, err := webhook.Network.Open(account, accountstest.Env(t))
	if err != nil {
		t.Fatal(err)
	}
	template, _ := network.ParseTemplate(webhook.Network.Template)
	message, err := client.Compose(t.Context(), template, sample)
	if err != nil {
		t.Fatal(err)
	}
	return client, template, network.Send{Key: "msg_1", Message: message}
}

func TestARepeatIsTheSameSignedEvent(t *testing.T) {
	server := accountstest.Start(t, "webhook")
	client, _, send := prepare(t, network.Account{Settings: server.Settings})
	server.Inject(accountstest.DropAnswer)
	if _, err := client.Post(t.Context(), send); err == nil {
		t.Fatal("a lost answer counted as success")
	}
	if _, err := client.(network.Resumer).Resume(t.Context(), send); err != nil {
		t.Fatal(err)
	}
	want := sample
	want.Data.Text = title + " https://example.org/1"
	posts := server.Posts()
	if len(posts) != 2 || posts[0].Key != "msg_1" || posts[1].Key != "msg_1" || posts[1].Text != string(want.JSON()) {
		t.Errorf("got %+v", posts)
	}
}

func TestFeedTextStaysInsideAJSONBodysValues(t *testing.T) {
	const body = `{"in": "[{{.title | printf "%s"}}]", "bare": {{.title}}, "list": {{json .categories}}, "none": {{json .authors}},
		"quoted": "{{json .categories}}", "text": "{{.text}}", "html": {{.content}}, "missing": {{.published}}, "count": {{len .categories}}}`
	_, _, send := prepare(t, network.Account{Settings: map[string]string{"url": "http://127.0.0.1", "body": body}})
	var got map[string]any
	if err := json.Unmarshal(send.Message.Body, &got); err != nil {
		t.Fatal(err)
	}
	want := map[string]any{
		"in": "[" + title + "]", "bare": title, "list": []any{"a", "b"}, "none": []any{}, "quoted": `["a","b"]`,
		"text": title + " https://example.org/1", "html": "<p>Hi</p>", "missing": "", "count": 2.0,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestABodyIsEscapedForItsContentType(t *testing.T) {
	for contentType, want := range map[string]string{
		"application/x-www-form-urlencoded": "t=Say+%22hi%22%2C+%5C+%3Cb%3E%26%0A%40you",
		"application/xml":                   "t=Say &#34;hi&#34;, \\ &lt;b&gt;&amp;\n@you",
		"text/plain":                        "t=" + title,
	} {
		receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if got, _ := io.ReadAll(r.Body); string(got) != want || r.Header.Get("Content-Type") != contentType {
				t.Errorf("got %q as %s, want %q", got, r.Header.Get("Content-Type"), want)
			}
		}))
		defer receiver.Close()
		client, _, send := prepare(t, network.Account{
			Settings: map[string]string{"url": receiver.URL, "body": "t={{.title}}"},
			Headers:  map[string]string{"content-type": contentType},
		})
		if _, err := client.Post(t.Context(), send); err != nil {
			t.Error(err)
		}
	}
}

func TestFailuresAreRetriedOnOneConnectionWithoutShowingSecrets(t *testing.T) {
	var status, connections atomic.Int64
	receiver := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "90")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(int(status.Load()))
		_, _ = io.WriteString(w, r.RequestURI+" "+r.Header.Get("X-Key")+strings.Repeat(" padding", 10_000))
	}))
	receiver.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	receiver.Start()
	defer receiver.Close()
	client, _, send := prepare(t, network.Account{
		Settings: map[string]string{"url": receiver.URL + "/hook?key=hush"},
		Headers:  map[string]string{"X-Key": "hush2"},
	})
	for _, code := range []int{307, 400, 401, 404, 500, 503, 429} {
		status.Store(int64(code))
		_, err := client.Post(t.Context(), send)
		retry, ok := errors.AsType[*network.RetryError](err)
		if !ok || retry.After != 90*time.Second || retry.Limited != (code == 429) ||
			!strings.Contains(err.Error(), strconv.Itoa(code)) || strings.Contains(err.Error(), "hush") || len(err.Error()) > 500 {
			t.Errorf("%d gave %#v: %v", code, err, err)
		}
	}
	if connections.Load() != 1 {
		t.Errorf("made %d connections", connections.Load())
	}
}

func BenchmarkCompose(b *testing.B) {
	client, template, _ := prepare(b, network.Account{Settings: map[string]string{"url": "http://127.0.0.1"}})
	b.ReportAllocs()
	for b.Loop() {
		if _, err := client.Compose(b.Context(), template, sample); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkPost(b *testing.B) {
	client, _, send := prepare(b, network.Account{Settings: accountstest.Start(b, "webhook").Settings})
	b.ReportAllocs()
	for b.Loop() {
		if _, err := client.Post(b.Context(), send); err != nil {
			b.Fatal(err)
		}
	}
}
