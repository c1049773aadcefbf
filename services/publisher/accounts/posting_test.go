package accounts_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/services/publisher/accounts"
	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/feed"
)

func TestEveryNetworkIsInTheSuite(t *testing.T) {
	for _, offered := range accounts.All() {
		if !slices.Contains(accountstest.Kinds(), offered.Type) {
			t.Errorf("%s has no server in accountstest", offered.Type)
		}
	}
	if _, found := accounts.Find("pigeon"); found {
		t.Error("found a network that does not exist")
	}
}

func TestFieldsDescribeTheSettings(t *testing.T) {
	forKinds(t, func(f *fixture) {
		unknown := maps.Clone(f.account.Settings)
		for _, field := range f.network.Fields {
			value := unknown[field.Name]
			delete(unknown, field.Name)
			if field.Required && value == "" {
				f.Errorf("%s is required, yet the account works without it", field.Name)
			}
			if strings.Contains(value, accountstest.Secret) && !field.Secret && f.kind != "webhook" {
				f.Errorf("%s holds a credential, but is not secret", field.Name)
			}
		}
		if len(unknown) > 0 {
			f.Errorf("no fields for %v", unknown)
		}
	})
}

func TestBadSettingsAreNamed(t *testing.T) {
	for _, bad := range []struct{ kind, field, value string }{
		{"webhook", "url", "ftp://example.org/" + accountstest.Secret},
		{"webhook", "secret", "whsec_!" + accountstest.Secret},
		{"webhook", "body", `{"title": "{{.titel}}"}`},
		{"webhook", "body", `{"title": "{{.title}}"`},
		{"mastodon", "url", "mastodon.example"},
		{"mastodon", "visibility", "everyone"},
		{"mastodon", "token", accountstest.Secret + "\nmore"},
		{"bluesky", "language", "English"},
		{"bluesky", "image", "perhaps"},
		{"telegram", "token", "1/" + accountstest.Secret},
		{"telegram", "chat", "news"},
		{"discord", "url", "%" + accountstest.Secret},
		{"discord", "thread", "general"},
		{"slack", "channel", ""},
		{"slack", "url", "http://127.0.0.1/services/" + accountstest.Secret},
		{"slack-rotating", "client_secret", ""},
		{"slack-webhook", "url", ""},
		{"slack-webhook", "channel", "C0NEWS"},
		{"matrix", "room", "news"},
		{"matrix", "token", ""},
		{"matrix-password", "user", ""},
		{"ntfy", "topic", "a/b"},
		{"ntfy", "title", "{{.nothing}}"},
	} {
		t.Run(bad.kind+" "+bad.field, func(t *testing.T) {
			f := start(t, bad.kind, nil)
			f.account.Settings[bad.field] = bad.value
			_, err := f.network.Open(f.account, network.Env{})
			if named := fails[*network.SettingError](f, err).Field; named != bad.field {
				t.Errorf("the error names %s: %v", named, err)
			}
		})
	}
}

func TestOpenCheckAndComposePostNothing(t *testing.T) {
	forKinds(t, func(f *fixture) {
		if calls := f.server.Calls(); calls != 0 {
			f.Errorf("Open made %d calls", calls)
		}
		who, err := f.client.Check(f.Context())
		f.succeeds(err)
		first, second := f.send("", article), f.send("", article)
		if who == "" || len(f.server.Posts()) != 0 {
			f.Errorf("checked as %q, and the network has %v", who, f.server.Posts())
		}
		if !bytes.Equal(first.Message.Body, second.Message.Body) {
			f.Error("one event gave two different messages")
		}
	})
}

func TestDefaultTemplate(t *testing.T) {
	forKinds(t, func(f *fixture) {
		f.post("", article)
		f.post("", feed.Item{URL: articleURL, Summary: "A note without a title"})
		f.post("", feed.Item{URL: articleURL, Content: "<p>Only <em>content</em></p>"})
		change := newEvent(article)
		change.Data.Diff = "The price is now 12"
		send, err := f.compose("", change)
		f.succeeds(err)
		_, err = f.client.Post(f.Context(), send)
		f.succeeds(err)

		for i, want := range []string{article.Title, "A note without a title", "Only content", change.Data.Diff} {
			text := f.server.Posts()[i].Text
			f.contains(text, want, articleURL)
			if strings.Contains(text, "\n\n\n") {
				f.Errorf("empty fields left a gap in %q", text)
			}
		}
	})
}

func TestEditChangesThePostInPlace(t *testing.T) {
	forKinds(t, func(f *fixture) {
		receipt := f.post("", article)
		f.restart()
		for _, title := range []string{"Second title", "Third title", "Third title"} {
			receipt = f.edit(receipt, retitled(title))
			f.contains(f.onlyPost().Current(), title)
		}
	}, kindsThat[network.Editor](t)...)
}

func TestDeleteCanBeRepeated(t *testing.T) {
	forKinds(t, func(f *fixture) {
		receipt := f.edit(f.post("", article), retitled("Second title"))
		f.restart()
		for range 2 {
			f.succeeds(f.client.(network.Deleter).Delete(f.Context(), receipt))
		}
		if !f.onlyPost().Deleted {
			f.Error("the post is still there")
		}
	}, kindsThat[network.Deleter](t)...)
}

func TestEditDoesNotReviveARemovedPost(t *testing.T) {
	forKinds(t, func(f *fixture) {
		receipt := f.post("", article)
		f.succeeds(f.client.(network.Deleter).Delete(f.Context(), receipt))
		if note := f.edit(receipt, retitled("Second title")).Note; note != network.Gone || !f.onlyPost().Deleted {
			f.Errorf("noted %q, and the post is %+v", note, f.onlyPost())
		}
	}, "mastodon", "bluesky", "telegram", "discord", "slack")
}
