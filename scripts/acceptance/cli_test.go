package acceptance

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
	"github.com/feedwire/feedwire/shared/calls"
)

// operator types commands at a running feedwire.
type operator struct {
	*testing.T
	fw *rig.Feedwire
}

// sees runs a command that must end with a code, and whose output must hold some texts.
func (o operator) sees(code int, line []string, want ...string) (stdout string) {
	o.Helper()
	stdout, stderr, got := o.fw.Run(line...)
	if got != code || slices.ContainsFunc(want, func(text string) bool { return !strings.Contains(stdout+stderr, text) }) {
		o.Fatalf("%q ended with %d, want %d and %q:\n%s%s", line, got, code, want, stdout, stderr)
	}
	if strings.ContainsAny(stdout+stderr, "\x1b\u009b\u202e") || strings.Contains(stdout+stderr, rig.Secret) {
		o.Errorf("%q printed a control or a secret: %q", line, stdout+stderr)
	}
	return stdout
}

func (o operator) runs(line string, want ...string) string {
	o.Helper()
	return o.sees(0, strings.Fields(line), want...)
}

func (o operator) fails(line string, want ...string) {
	o.Helper()
	o.sees(1, strings.Fields(line), want...)
}

func TestFromNothingToARetriedPostOnTheCommandLine(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t, "Old\u202e\u009b2J"), rig.NewReceiver(t)
	o := operator{t, rig.Serve(t, "")}
	o.fw.Env = append(o.fw.Env, "HOOK_SECRET="+rig.Secret)
	o.runs("settings set schedule.mode=manual network.spacing=0")
	o.runs("settings show", "schedule.mode", "manual")
	o.runs("feeds list", "feedwire feeds add")
	o.runs("feeds check "+blog.Home, "1 item", blog.URL)
	o.runs("feeds add "+blog.Home+" id=blog project=shed", "Added feed blog.")
	o.runs("feeds add "+blog.URL, "Already watching feed blog.")
	o.runs("accounts add hook type=webhook secret@env:HOOK_SECRET url="+receiver.URL, "Added account hook.")
	o.runs("accounts set hook spacing=1ms") // The receiver will show that the secret was kept.
	o.runs("accounts show hook", "secrets", "1ms")
	o.runs("automations add all feeds=blog accounts=hook")
	o.runs("outputs add best projects=shed title=Best")
	o.runs("preview all template=Try:{{.title}}", "to hook", "Try:Old")
	o.runs("preview all --json", `"selected": true`)
	o.runs("feeds sync", "Checked 1 feed")

	var refusing atomic.Bool
	refusing.Store(true)
	receiver.Intercept(func(w http.ResponseWriter, _ rig.Delivery) bool {
		if refusing.Load() {
			w.Header().Set("Retry-After", "3600")
			http.Error(w, "\x1b[2Jbusy", http.StatusInternalServerError)
		}
		return refusing.Load()
	})
	blog.Publish("Peas")
	o.runs("feeds sync --project shed", "1 new")
	rig.Eventually(t, "the post is refused", func() bool { return o.fw.Posts("")[0].Attempts > 0 })
	var posts []calls.Post
	rig.Must(t, json.Unmarshal([]byte(o.runs("posts --state waiting --json")), &posts))
	o.runs("posts", posts[0].ID, "Peas", "500")
	o.runs("status", "1 waiting", o.fw.URL+"/tick?key=")
	refusing.Store(false)
	o.runs("posts retry " + posts[0].ID)
	expectEvents(t, "the webhook", rig.Events(receiver.Await(1)), "new Peas")
	o.fw.Drain()

	o.runs("journal --feed blog --outcome posted", "Peas")
	o.runs("feeds items blog", "hook: posted")
	o.runs("outputs items best --limit 1", "Peas", "There are more")
	o.runs("outputs list", "/out/best.xml")
	o.runs("feeds pause blog")
	o.runs("feeds list --health paused", "blog")
	o.runs("feeds resume blog")
	o.runs("feeds list --health paused", "Nothing matches")
	o.runs("automations disable all")
	o.runs("automations list", "disabled")
	o.runs("automations remove all")
	o.runs("accounts remove hook")
	o.runs("accounts list --json", "[]")
}

func TestMistakesOnTheCommandLineNameTheCure(t *testing.T) {
	t.Parallel()
	blog := rig.NewBlog(t, "Old")
	o := operator{t, rig.New(t, manual+blogToHook(blog, rig.NewReceiver(t)))}
	o.fails("status", "--data", "--server")
	o.fails("status --log-level loud", "debug, info, warn or error")
	o.fw.Start()
	o.fails("feeds lsit", "feedwire feeds --help")
	o.fails("feeds show", "Usage: feedwire feeds show ID")
	o.fails("feeds remove nothing", `"nothing" does not exist`)
	o.fails("feeds set blog every=daily", "configuration file")
	o.fails("feeds set blog evry=daily", "evry: unknown key")
	o.fails("accounts add hook type=webhook", "exists already")
	o.fails("automations add new feeds=blog accounts=none", `accounts: there is no account "none"`)
	o.fails("posts --state lost", "state: is not one of")
	blog.Intercept(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusNotFound); return true })
	o.fails("feeds sync blog", "1 check failed")
	o.runs("feeds list --health failing --shards 4", "404")
	o.fails("feeds add "+blog.URL+" id=again", "the feed check failed")
	o.runs("feeds add " + blog.URL + " id=again --no-check")
	o.runs("__complete feeds show b", "blog\n")
	o.runs("__complete feeds set blog updates=", "updates=content\n")
	if help := o.runs("feeds list --help", "--server", "Examples:"); strings.Contains(help, "--nats") {
		t.Errorf("a client's help has the server's flags:\n%s", help)
	}
	o.fw.Env = append(o.fw.Env, "FEEDWIRE_TOKEN=wrong")
	o.fails("status", "FEEDWIRE_TOKEN")
}

func TestTailOutlastsARestart(t *testing.T) {
	t.Parallel()
	blog := rig.NewBlog(t, "Old")
	fw := rig.Serve(t, manual+blogToHook(blog, rig.NewReceiver(t)))
	fw.Sync()
	var printed rig.Output
	tail := fw.Command("tail", "--replay")
	tail.Stdout = &printed
	rig.Must(t, tail.Start())
	t.Cleanup(func() { _, _ = tail.Process.Kill(), tail.Wait() })
	for _, title := range []string{"Before", "After"} {
		blog.Publish(title)
		fw.Sync()
		rig.Eventually(t, "tail prints "+title, func() bool { return strings.Contains(printed.String(), title) })
		fw.Stop()
		fw.Start()
	}
	if strings.Count(printed.String(), "\n") != 2 {
		t.Errorf("want each event once:\n%s", &printed)
	}
}

func TestTheLogCanBeJSON(t *testing.T) {
	t.Parallel()
	_, log, code := rig.New(t, "").Run("once", "--log-format", "json")
	var line struct{ Level, Msg string }
	if err := json.Unmarshal([]byte(log), &line); err != nil || code != 1 || line.Level != "ERROR" || !strings.Contains(line.Msg, "--init") {
		t.Errorf("got %d, %v: %s", code, err, log)
	}
}
