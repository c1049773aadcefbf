package acceptance

import (
	"crypto/tls"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func TestEachServiceInAProcessOfItsOwn(t *testing.T) {
	t.Parallel()
	blog, receiver, natsURL := rig.NewBlog(t, "Old"), rig.NewReceiver(t), rig.NewNATS(t)
	console := rig.Join(t, natsURL, "console", manual+blogToHook(blog, receiver))
	console.Start()
	services := map[string]*rig.Feedwire{}
	for _, name := range []string{"poller", "websub", "differ", "publisher", "composer"} {
		services[name] = rig.Join(t, natsURL, name, "")
		services[name].Start()
	}
	console.Sync()
	blog.Publish("First")
	console.Sync()
	console.Drain()

	// What is fetched while the differ and the publisher are down waits for their successors.
	services["differ"].Stop()
	services["publisher"].Stop()
	blog.Publish("Second")
	console.Call(http.MethodPost, "/feeds/blog/sync", "", nil)
	rig.Eventually(t, "the blog is fetched", func() bool { return len(blog.Statuses()) == 3 })
	rig.Join(t, natsURL, "differ,publisher", "").Start()

	expectEvents(t, "the webhook", rig.Events(receiver.Await(2)), "new First", "new Second")
	expectEvents(t, "ITEMS", rig.ReadItems(t, natsURL, 2), "new First", "new Second")
}

func TestAnExternalServerWithTLSAndALogin(t *testing.T) {
	t.Parallel()
	lender := httptest.NewTLSServer(nil) // Only for its certificate.
	lender.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	rig.Must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), 0o600))
	natsURL := rig.NewNATS(t, func(o *server.Options) {
		o.TLSConfig, o.TLSTimeout = &tls.Config{Certificates: lender.TLS.Certificates}, 30
		o.Username, o.Password = "services", "hush"
	})
	as := func(login string) *rig.Feedwire {
		return rig.Join(t, strings.Replace(natsURL, "://", "://"+login+"@", 1), "", "")
	}

	if _, stderr, _ := as("services:hush").Run("serve"); !strings.Contains(stderr, "certificate") || strings.Contains(stderr, "hush") {
		t.Errorf("without --nats-ca: %s", stderr)
	}
	if _, stderr, _ := as("services:wrong").Run("serve", "--nats-ca", authority); !strings.Contains(stderr, "Authorization") {
		t.Errorf("with the wrong password: %s", stderr)
	}
	feedwire := as("services:hush")
	feedwire.Args = []string{"--nats-ca", authority}
	feedwire.Start()
	feedwire.Stop()
}
