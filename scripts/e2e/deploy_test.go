//go:build e2e

package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

const deploy = "../../deploy/"

// adapted copies a file of deploy/ with some of its text replaced.
func adapted(t *testing.T, name string, replacements ...string) string {
	t.Helper()
	text, err := os.ReadFile(deploy + name)
	rig.Must(t, err)
	return written(t, filepath.Base(name), strings.NewReplacer(replacements...).Replace(string(text)))
}

func written(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	rig.Must(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func TestComposeFilesAreValid(t *testing.T) {
	for _, name := range []string{"compose.yaml", "compose.cluster.yaml"} {
		compose := exec.Command(installed(t, "deploy/bin/docker-compose"), "--file", deploy+name, "config")
		for _, secret := range []string{"SERVICES_PASSWORD", "RELAY_PASSWORD", "READER_PASSWORD", "ROUTE_PASSWORD", "FEEDWIRE_KEY", "FEEDWIRE_TOKEN"} {
			compose.Env = append(compose.Env, secret+"=test")
		}
		if output := runSetup(t, compose); !strings.Contains(output, "deploy/Dockerfile") {
			t.Errorf("%s builds nothing:\n%s", name, output)
		}
	}
}

func TestTheSystemdUnitIsValidAndHardened(t *testing.T) {
	unit := adapted(t, "feedwire.service", "/usr/local/bin/feedwire", rig.Binary(t))
	if complaints := runSetup(t, exec.Command("systemd-analyze", "verify", unit)); strings.Contains(complaints, "feedwire.service") {
		t.Error(complaints)
	}
	// Exposure runs from 0 to 100; a unit with no hardening has 96.
	runSetup(t, exec.Command("systemd-analyze", "security", "--offline=true", "--threshold=20", unit))
}

func TestAlertRulesAreValidAndUseRealMetrics(t *testing.T) {
	runSetup(t, exec.Command(installed(t, "bin/promtool"), "check", "rules", deploy+"prometheus/alerts.yaml"))
	rules, err := os.ReadFile(deploy + "prometheus/alerts.yaml")
	rig.Must(t, err)
	metrics := rig.Serve(t, "").Get("/metrics")
	for _, name := range regexp.MustCompile(`feedwire_\w+`).FindAllString(string(rules), -1) {
		if !strings.Contains(metrics, "# TYPE "+name+" ") {
			t.Errorf("there is no metric %s", name)
		}
	}
}

func TestTheProxyExposesOnlyTheOpenRoutes(t *testing.T) {
	blog := rig.NewBlog(t, "First")
	feedwire := rig.Serve(t, fmt.Sprintf("feeds: [{id: blog, url: %q}]\noutputs: [{id: all, feeds: [blog], title: All}]", blog.URL))
	// It is started only for its certificate, and a client that trusts that.
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	rig.Must(t, err)
	address, dir := fmt.Sprint("127.0.0.1:", rig.FreePort(t)), t.TempDir()
	site := adapted(t, "nginx.conf", "listen 443", "listen "+address, "http://127.0.0.1:8080", feedwire.URL,
		"/etc/ssl/feeds.example.org/fullchain.pem", written(t, "certificate", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))),
		"/etc/ssl/feeds.example.org/privkey.pem", written(t, "key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))))
	config := written(t, "main.conf", fmt.Sprintf("daemon off; master_process off; user root; pid %s/pid; events {} http { access_log off; include %s; }", dir, site))
	runServer(t, exec.Command(installed(t, "deploy/bin/nginx"), "-c", config), "http://"+address)

	for path, want := range map[string]int{
		"/healthz": 200, "/out/all.xml": 200, "/tick?key=wrong": 401,
		"/": 404, "/login": 404, "/metrics": 404, "/api/v1/feeds": 404, "/out/../api/v1/feeds": 404, "/out/%2e%2e/api/v1/feeds": 404,
	} {
		req, err := http.NewRequest(http.MethodGet, "https://"+address+path, nil)
		rig.Must(t, err)
		req.Header.Set("Authorization", "Bearer "+rig.Token)
		resp, err := lender.Client().Do(req)
		rig.Must(t, err)
		if resp.Body.Close(); resp.StatusCode != want {
			t.Errorf("GET %s: %d, want %d", path, resp.StatusCode, want)
		}
	}
}
