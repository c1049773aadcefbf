//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func TestTheNATSCommandLineReadsEventsAndNothingElse(t *testing.T) {
	tools := t.TempDir()
	install := exec.Command("go", "install", "github.com/nats-io/natscli/nats@v0.5.0")
	install.Env = append(os.Environ(), "GOBIN="+tools)
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("install the NATS CLI: %v\n%s", err, output)
	}
	blog := rig.NewBlog(t)
	feedwire := rig.Serve(t, fmt.Sprintf("schedule: {mode: manual}\nnetwork: {spacing: 0}\nfeeds: [{id: blog, url: %q}]", blog.URL))
	feedwire.Sync()
	url, _, _ := feedwire.Run("nats-url")
	nats := func(args string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), filepath.Join(tools, "nats"), strings.Fields("--timeout 2s -s "+url+args)...)
		command.Env = append(os.Environ(), "XDG_CONFIG_HOME="+tools)
		return command
	}
	expect := func(args string, want ...string) {
		t.Helper()
		output, err := nats(args).CombinedOutput()
		for _, title := range want {
			if !strings.Contains(string(output), `"title":"`+title+`"`) {
				t.Errorf("nats %s did not print %s: %v\n%s", args, title, err, output)
			}
		}
		if err != nil {
			t.Errorf("nats %s: %v\n%s", args, err, output)
		}
	}

	var live rig.Output
	subscriber := nats("sub feedwire.items.> --count 2")
	subscriber.Stdout, subscriber.Stderr = &live, &live
	rig.Must(t, subscriber.Start())
	rig.Eventually(t, "it has subscribed", func() bool { return strings.Contains(live.String(), "Subscribing") })
	blog.Publish("First", "Second")
	feedwire.Sync()
	rig.Eventually(t, "the events arrive live", func() bool { return strings.Contains(live.String(), `"title":"Second"`) })
	rig.Must(t, subscriber.Wait())

	expect("sub feedwire.items.> --all --count 2", "First", "Second")
	expect("sub --stream ITEMS --all --count 2", "First", "Second")
	expect("consumer add ITEMS mine --pull --deliver all --ack explicit --defaults")
	expect("consumer next ITEMS mine", "First")
	feedwire.Stop()
	feedwire.Start()
	url, _, _ = feedwire.Run("nats-url")
	expect("consumer next ITEMS mine", "Second")

	for _, args := range []string{"kv ls CATALOG", "kv put CATALOG feeds.blog x", "stream purge ITEMS --force", "stream rm ITEMS --force", "pub feedwire.items.blog.new x"} {
		if output, err := nats(args).CombinedOutput(); err == nil {
			t.Errorf("nats %s worked:\n%s", args, output)
		}
	}
	if events := feedwire.Items(2); len(events) != 2 {
		t.Errorf("ITEMS has %q", rig.Describe(events))
	}
}
