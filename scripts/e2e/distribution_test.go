//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func expectTheMainJob(t *testing.T, binary, version string) {
	t.Setenv("FEEDWIRE_BINARY", binary)
	blog, receiver := rig.NewBlog(t, "Old"), rig.NewReceiver(t)
	feedwire := rig.Serve(t, fmt.Sprintf(`feeds: [{id: blog, url: %q}]
accounts: [%s]
automations: [{id: all, feeds: [blog], accounts: [hook]}]`, blog.URL, receiver.Account("hook")))
	feedwire.Sync()
	blog.Publish("New")
	feedwire.Sync()
	if got := rig.Describe(append(feedwire.Items(1), receiver.Await(1)[0].Event)); strings.Join(got, ", ") != "new New, new New" {
		t.Errorf("ITEMS and the webhook have %q", got)
	}
	if printed, _, _ := feedwire.Run("version"); !strings.Contains(printed, version) {
		t.Errorf("version printed %q, want %s", printed, version)
	}
}

// This takes the last commit, not the working tree.
func TestGoInstallFromAGitURL(t *testing.T) {
	const module = "github.com/feedwire/feedwire"
	commit, dir := runSetup(t, exec.Command("git", "rev-parse", "HEAD"))[:12], t.TempDir()
	install := exec.Command("go", "install", module+"/services/feedwire@"+commit)
	install.Dir, install.Env = dir, append(os.Environ(), "GOBIN="+dir, "GOPRIVATE="+module, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+rig.Root(t)+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
	runSetup(t, install)
	expectTheMainJob(t, filepath.Join(dir, "feedwire"), commit)
}

func TestAReleaseArchive(t *testing.T) {
	dir, name := t.TempDir(), "feedwire_v0.0.0-test_"+runtime.GOOS+"_"+runtime.GOARCH
	release := exec.Command("go", "run", "./scripts/release", "-out", dir, "-platforms", runtime.GOOS+"/"+runtime.GOARCH, "v0.0.0-test")
	release.Dir = rig.Root(t)
	runSetup(t, release)
	for _, step := range []*exec.Cmd{exec.Command("sha256sum", "--check", "SHA256SUMS"), exec.Command("tar", "-xzf", name+".tar.gz")} {
		step.Dir = dir
		runSetup(t, step)
	}
	expectTheMainJob(t, filepath.Join(dir, name, "feedwire"), "v0.0.0-test")
}
