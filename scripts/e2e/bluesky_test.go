//go:build e2e

package e2e

import (
	_ "embed"
	"os/exec"
	"strings"
	"testing"
)

//go:embed pds/launch.js
var pdsLauncher string

func TestRealBlueskyPDS(t *testing.T) {
	port, data := unusedPort(t), t.TempDir()
	server := "http://127.0.0.1:" + port
	command := exec.Command(installed(t, "env/bin/node"), "--input-type=module", "--eval", pdsLauncher)
	command.Dir = installed(t, "pds")
	command.Env = []string{
		"PDS_HOSTNAME=localhost", "PDS_PORT=" + port,
		"PDS_DID_PLC_URL=http://127.0.0.1:" + unusedPort(t), // The default is the public directory.
		"PDS_DATA_DIRECTORY=" + data, "PDS_BLOBSTORE_DISK_LOCATION=" + data + "/blobs",
		"PDS_DEV_MODE=true", "PDS_DISABLE_SSRF_PROTECTION=true", "PDS_RATE_LIMITS_ENABLED=true",
		"PDS_INVITE_REQUIRED=false", "PDS_SERVICE_HANDLE_DOMAINS=.test",
		"PDS_ADMIN_PASSWORD=admin", "PDS_JWT_SECRET=secret",
		"PDS_PLC_ROTATION_KEY_K256_PRIVATE_KEY_HEX=" + strings.Repeat("42", 32),
	}
	runServer(t, command, server+"/xrpc/_health")

	xrpc := server + "/xrpc/com.atproto."
	owner := decodeAnswer[struct{ AccessJwt string }](t, callServer(t, xrpc+"server.createAccount", "",
		`{"handle": "newsbot.test", "email": "newsbot@feedwire.test", "password": "the main password"}`))
	app := decodeAnswer[struct{ Password string }](t, callServer(t, xrpc+"server.createAppPassword", owner.AccessJwt, `{"name": "feedwire"}`))

	testRealAccount(t, realAccount{
		kind:       "bluesky",
		settings:   map[string]string{"url": server, "handle": "newsbot.test", "password": app.Password, "language": "en"},
		credential: "password",
		timeline: func(t *testing.T) (posts []shownPost) {
			type post struct {
				Text  string
				Embed struct{ External struct{ Thumb any } }
			}
			listed := callServer(t, xrpc+"repo.listRecords?repo=newsbot.test&collection=app.bsky.feed.post", "", "")
			for _, record := range decodeAnswer[struct{ Records []struct{ Value post } }](t, listed).Records {
				posts = append(posts, shownPost{record.Value.Text, record.Value.Embed.External.Thumb != nil})
			}
			return posts
		},
	})
}
