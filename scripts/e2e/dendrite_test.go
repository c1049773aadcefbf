//go:build e2e

package e2e

import (
	"bytes"
	"encoding/pem"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

const dendriteConfig = `
version: 2
global:
  server_name: localhost
  private_key: key.pem
  disable_federation: true
  jetstream: {in_memory: true, storage_path: .}
client_api: {registration_disabled: false, rate_limiting: {enabled: false}}
federation_api: {database: {connection_string: "file:federation.db"}}
key_server: {database: {connection_string: "file:keys.db"}}
media_api: {base_path: media, database: {connection_string: "file:media.db"}}
mscs: {database: {connection_string: "file:mscs.db"}}
relay_api: {database: {connection_string: "file:relay.db"}}
room_server: {database: {connection_string: "file:rooms.db"}}
sync_api: {database: {connection_string: "file:sync.db"}}
user_api: {bcrypt_cost: 4, account_database: {connection_string: "file:accounts.db"}}
`

func TestRealDendrite(t *testing.T) {
	address := "127.0.0.1:" + unusedPort(t)
	command := exec.Command(installed(t, "bin/dendrite"), "-http-bind-address", address, "-really-enable-open-registration")
	command.Dir = t.TempDir()
	key := pem.EncodeToMemory(&pem.Block{Type: "MATRIX PRIVATE KEY", Headers: map[string]string{"Key-ID": "ed25519:test"}, Bytes: bytes.Repeat([]byte{42}, 32)})
	for name, content := range map[string][]byte{"dendrite.yaml": []byte(dendriteConfig), "key.pem": key} {
		rig.Must(t, os.WriteFile(filepath.Join(command.Dir, name), content, 0o600))
	}
	runServer(t, command, "http://"+address+"/_matrix/client/versions")

	api := "http://" + address + "/_matrix/client/v3/"
	register := func(name string) string {
		request := `{"username": "` + name + `", "password": "a long password", "auth": {"type": "m.login.dummy"}}`
		return decodeAnswer[map[string]string](t, callServer(t, api+"register", "", request))["access_token"]
	}
	register("bot")
	reader := register("reader")
	// The bot is only invited, so its first post has to join.
	room := decodeAnswer[map[string]string](t, callServer(t, api+"createRoom", reader, `{"room_alias_name": "news", "invite": ["@bot:localhost"]}`))["room_id"]

	testRealAccount(t, realAccount{
		kind:       "matrix",
		settings:   map[string]string{"url": "http://" + address, "user": "@bot:localhost", "password": "a long password", "room": "#news:localhost"},
		credential: "password",
		timeline: func(t *testing.T) []shownPost {
			return matrixMessages(t, callServer(t, api+"rooms/"+url.PathEscape(room)+"/messages?dir=b&limit=200", reader, ""))
		},
	})
}

// matrixMessages applies a room's edits as a client does. Redacted events have no text.
func matrixMessages(t *testing.T, newestFirst []byte) (posts []shownPost) {
	type content struct {
		Formatted  string            `json:"formatted_body"`
		NewContent *content          `json:"m.new_content"`
		Relation   map[string]string `json:"m.relates_to"`
	}
	type roomEvent struct {
		ID      string `json:"event_id"`
		Content content
	}
	replaced := map[string]bool{}
	for _, listed := range decodeAnswer[struct{ Chunk []roomEvent }](t, newestFirst).Chunk {
		id, shown := listed.ID, listed.Content
		if shown.NewContent != nil {
			id, shown = shown.Relation["event_id"], *shown.NewContent
		}
		if !replaced[id] {
			posts = append(posts, shownPost{shown.Formatted, strings.Contains(shown.Formatted, `<img src="mxc://`)})
		}
		replaced[id] = true
	}
	return posts
}
