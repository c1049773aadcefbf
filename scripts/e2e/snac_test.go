//go:build e2e

package e2e

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// snac speaks much of Mastodon's API. It ignores Idempotency-Key, so only
// reading back can keep a post from going out twice.
func TestRealSnac(t *testing.T) {
	snac, port, data := installed(t, "bin/snac"), unusedPort(t), filepath.Join(t.TempDir(), "snac")
	server := "http://127.0.0.1:" + port
	create := exec.Command(snac, "init", data)
	create.Stdin = strings.NewReader("127.0.0.1\n" + port + "\n127.0.0.1:" + port + "\n\n\n")
	runSetup(t, create)
	keepSnacLocal(t, filepath.Join(data, "server.json"))
	password := regexp.MustCompile(`password is (\S+)`).FindStringSubmatch(runSetup(t, exec.Command(snac, "adduser", data, "bot")))[1]
	runServer(t, exec.Command(snac, "httpd", data), server)

	login := url.Values{"login": {"bot"}, "passwd": {password}}
	token := strings.TrimSpace(string(callServer(t, server+"/oauth/x-snac-get-token", "", login.Encode())))
	me := decodeAnswer[struct{ ID string }](t, callServer(t, server+"/api/v1/accounts/verify_credentials", token, ""))

	testRealAccount(t, realAccount{
		kind:         "mastodon",
		settings:     map[string]string{"url": server, "token": token, "visibility": "public"},
		credential:   "token",
		cannotDelete: true,
		timeline: func(t *testing.T) (posts []shownPost) {
			type status struct {
				Content string
				Media   []any `json:"media_attachments"`
			}
			for _, listed := range decodeAnswer[[]status](t, callServer(t, server+"/api/v1/accounts/"+me.ID+"/statuses", token, "")) {
				posts = append(posts, shownPost{listed.Content, len(listed.Media) > 0})
			}
			return posts
		},
	})
}

func keepSnacLocal(t *testing.T, path string) {
	stored, err := os.ReadFile(path)
	rig.Must(t, err)
	config := decodeAnswer[map[string]any](t, stored)
	config["protocol"], config["disable_inbox_collection"], config["disable_email_notifications"] = "http", true, true
	stored, _ = json.Marshal(config)
	rig.Must(t, os.WriteFile(path, stored, 0o600))
}
