package acceptance

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// alwaysDue makes a feed due again before the next run can start.
func alwaysDue(mode string) string {
	return "schedule: {mode: " + mode + ", default: 1ms}\nnetwork: {spacing: 0}\n"
}

func expectOnce(t *testing.T, f *rig.Feedwire, wantCode int, wantText string, flags ...string) {
	t.Helper()
	if stdout, stderr, code := f.Run(append([]string{"once"}, flags...)...); code != wantCode || !strings.Contains(stdout+stderr, wantText) {
		t.Fatalf("once %v exited with %d, want %d and %q:\n%s%s", flags, code, wantCode, wantText, stdout, stderr)
	}
}

func TestOnceChecksAndSendsInEveryMode(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"auto", "on-request", "manual"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			blog, receiver := rig.NewBlog(t, "Old"), rig.NewReceiver(t)
			f := rig.New(t, alwaysDue(mode)+blogToHook(blog, receiver))
			expectOnce(t, f, 0, "Checked 1 feed", "--init")
			blog.Publish("First", "Second")
			expectOnce(t, f, 0, "2 new")
			expectOnce(t, f, 0, "0 new")
			expectEvents(t, "the webhook", rig.Events(receiver.Await(0)), "new First", "new Second")
			if answers := blog.Statuses(); len(answers) != 3 || answers[2] != http.StatusNotModified {
				t.Errorf("three runs led to %v", answers)
			}
		})
	}
}

func TestOnceNeedsInitAndLeavesWhatIsNotDue(t *testing.T) {
	t.Parallel()
	f := rig.New(t, blogToHook(rig.NewBlog(t), rig.NewReceiver(t))+"  - {id: tight, feeds: [blog], accounts: [hook], when: {after: 1d, window: 1ms}}\n")
	expectOnce(t, f, 1, "--init")
	if _, err := os.Stat(f.Data); err == nil {
		t.Error("the refusal made the data folder")
	}
	expectOnce(t, f, 0, "Checked 1 feed", "--init")
	expectOnce(t, f, 0, "Checked 0 feeds")
	expectOnce(t, f, 0, "automation tight may miss items")
	f.Start()
	expectOnce(t, f, 0, "under way")
}

func TestOnceKeepsWhatItCannotSendAndFailsOnAPausedAccount(t *testing.T) {
	t.Parallel()
	blog, stuck, receiver := rig.NewBlog(t), rig.NewBlog(t), rig.NewReceiver(t)
	answer := func(status int) {
		receiver.Intercept(func(w http.ResponseWriter, _ rig.Delivery) bool {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(status)
			return true
		})
	}
	config := alwaysDue("auto") + blogToHook(blog, receiver)
	f := rig.New(t, config)
	expectOnce(t, f, 0, "Checked 1 feed", "--init")

	stuck.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		<-r.Context().Done()
		return true
	})
	f.Configure(strings.Replace(config, "feeds:\n", "feeds:\n"+polled(stuck.URL, "", "stuck"), 1))
	blog.Publish("Kept")
	answer(http.StatusServiceUnavailable)
	expectOnce(t, f, 0, "Ran out of time", "--timeout", "2s")

	f.Configure(config)
	receiver.Intercept(nil)
	expectOnce(t, f, 0, "0 posts are waiting")
	expectEvents(t, "the webhook", rig.Events(receiver.Await(0)), "new Kept")

	blog.Publish("Refused")
	answer(http.StatusGone)
	expectOnce(t, f, 1, "account hook is paused")
}
