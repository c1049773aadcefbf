//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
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
	binary := filepath.Join(dir, name, "feedwire")
	expectTheMainJob(t, binary, "v0.0.0-test")
	if found := vulnerabilitiesOf(t, binary); !slices.Equal(found, echoAdvisories) {
		t.Errorf("govulncheck reports %s, want only %s", found, echoAdvisories)
	}
}

// Echo v4 has no fix for these. They are about RealIP and the
// proxy and rate-limiter middleware, which the linter keeps us from using.
var echoAdvisories = []string{"GO-2026-6872", "GO-2026-6875"}

func vulnerabilitiesOf(t *testing.T, binary string) []string {
	scan := exec.Command(installed(t, "bin/govulncheck"), "-mode", "binary", "-scan", "module", "-db", "file://"+installed(t, "vulnerabilities"), binary)
	report, _ := scan.CombinedOutput() // Its exit status is not zero for any finding.
	t.Logf("%.4000s", report)
	found := regexp.MustCompile(`GO-\d{4}-\d+`).FindAllString(string(report), -1)
	slices.Sort(found)
	return slices.Compact(found)
}
