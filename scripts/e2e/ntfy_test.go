//go:build e2e

package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"
)

func TestRealNtfy(t *testing.T) {
	address, data := "127.0.0.1:"+unusedPort(t), t.TempDir()
	server := "http://" + address
	ntfy := func(arguments ...string) *exec.Cmd {
		command := exec.Command(installed(t, "env/bin/ntfy"), arguments...)
		command.Env = []string{
			"NTFY_CONFIG_FILE=" + os.DevNull, "NTFY_LISTEN_HTTP=" + address, "NTFY_BASE_URL=" + server,
			"NTFY_CACHE_FILE=" + data + "/cache.db", "NTFY_AUTH_FILE=" + data + "/auth.db", "NTFY_AUTH_DEFAULT_ACCESS=deny-all",
			"NTFY_VISITOR_REQUEST_LIMIT_BURST=10000", "NTFY_PASSWORD=password",
		}
		return command
	}
	runServer(t, ntfy("serve"), server+"/v1/health")
	runSetup(t, ntfy("user", "add", "bot"))
	runSetup(t, ntfy("access", "bot", "news", "read-write"))
	token := regexp.MustCompile(`tk_\w+`).FindString(runSetup(t, ntfy("token", "add", "bot")))

	testRealAccount(t, realAccount{
		kind:       "ntfy",
		settings:   map[string]string{"url": server, "topic": "news", "token": token, "priority": "high", "tags": "newspaper"},
		credential: "token",
		timeline: func(t *testing.T) []shownPost {
			return ntfyNotifications(t, callServer(t, server+"/news/json?poll=1&since=all", token, ""))
		},
	})
}

// ntfyNotifications replays a topic as the apps do, except that a plain repeat
// shows twice: it would have rung twice.
func ntfyNotifications(t *testing.T, lines []byte) (posts []shownPost) {
	type message struct {
		Event, Message string
		Sequence       string `json:"sequence_id"`
		Attachment     any
	}
	var shown []message
	for line := range bytes.Lines(lines) {
		next := decodeAnswer[message](t, line)
		shown = slices.DeleteFunc(shown, func(old message) bool { return old.Sequence == next.Sequence && old.Message != next.Message })
		if next.Event == "message" {
			shown = append(shown, next)
		}
	}
	for _, notification := range shown {
		posts = append(posts, shownPost{notification.Message, notification.Attachment != nil})
	}
	return posts
}
