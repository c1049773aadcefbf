//go:build e2e

// Package e2e tries feedwire with real servers, readers, a browser and deployment tools, which install.sh provides.
package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func TestMain(m *testing.M) {
	defer rig.RemoveBinary()
	m.Run()
}

// installed returns the path of something that install.sh provides.
func installed(t *testing.T, name string) string {
	t.Helper()
	cache := os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		cache = filepath.Join(os.Getenv("HOME"), ".cache")
	}
	path := filepath.Join(cache, "feedwire-e2e", name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s is missing: run scripts/e2e/install.sh", path)
	}
	return path
}

func unusedPort(t *testing.T) string { return strconv.Itoa(rig.FreePort(t)) }

// runSetup runs a command to its end, and returns what it printed.
func runSetup(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return string(output)
}

// runServer runs a command until the test ends, and returns once it answers at a URL.
func runServer(t *testing.T, command *exec.Cmd, url string) {
	t.Helper()
	var output bytes.Buffer
	command.Stdout, command.Stderr = &output, &output
	rig.Must(t, command.Start())
	exited := make(chan struct{})
	go func() {
		_ = command.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill()
		if <-exited; t.Failed() {
			t.Logf("%s printed:\n%s", filepath.Base(command.Path), output.Bytes()[max(output.Len()-4000, 0):])
		}
	})
	rig.Eventually(t, url+" answers", func() bool {
		select {
		case <-exited:
			t.Fatal("the server stopped")
		default:
		}
		response, err := http.Get(url)
		return err == nil && response.Body.Close() == nil
	})
}

// callServer posts a body, as JSON if it looks like it and else as a form, or gets if it is empty.
func callServer(t *testing.T, url, token, body string) []byte {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, strings.NewReader(body))
	rig.Must(t, err)
	if body != "" {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		if body[0] == '{' {
			request.Header.Set("Content-Type", "application/json")
		}
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	rig.Must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s answered %s: %s %v", url, response.Status, answer, err)
	}
	return answer
}

func decodeAnswer[T any](t *testing.T, answer []byte) T {
	t.Helper()
	var value T
	if err := json.Unmarshal(answer, &value); err != nil {
		t.Fatalf("%v in %s", err, answer)
	}
	return value
}
