//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// browser is Chromium, signed in to a feedwire's console.
type browser struct {
	t    *testing.T
	ctx  context.Context
	base string
}

func newBrowser(t *testing.T, feedwire *rig.Feedwire) *browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal("chromium is missing: apt-get install chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	rig.Must(t, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800)))
	b := &browser{t, ctx, feedwire.URL}
	b.failOnScriptErrors()
	return b
}

func (b *browser) failOnScriptErrors() {
	ctx, stop := context.WithCancel(b.ctx)
	messages, stopped := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(stopped)
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security") {
				b.t.Errorf("the browser reports: %s", message)
			}
		}
	}()
	b.t.Cleanup(func() { stop(); <-stopped })
}

func ask[T any](b *browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	answer, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatalf("%v; the page says:\n%s", err, b.text("body"))
	}
	return answer
}

func (b *browser) signIn() {
	b.open("/login?token=" + rig.Token)
}

func (b *browser) open(path string) {
	b.t.Helper()
	ask(b, chromedp.Navigate(b.base+path))
}

// text returns what an element shows, or nothing while it or its page is missing.
func (b *browser) text(selector string) string {
	ctx, cancel := context.WithTimeout(b.ctx, 10*time.Second)
	defer cancel()
	text, _ := chromedp.Run(ctx, chromedp.Evaluate[string](fmt.Sprintf("document.querySelector(%q)?.innerText ?? ''", selector)))
	return text
}

// expect waits until an element shows some texts.
func (b *browser) expect(selector string, texts ...string) {
	b.t.Helper()
	for _, want := range texts {
		rig.Eventually(b.t, selector+" shows "+want, func() bool { return strings.Contains(b.text(selector), want) })
	}
}

func (b *browser) fill(name, text string) {
	b.t.Helper()
	field := fmt.Sprintf("[name=%q]:not([type=hidden])", name)
	ask(b, chromedp.Evaluate[bool](fmt.Sprintf("document.querySelector(%q).select(), true", field)))
	ask(b, chromedp.SendKeys(chromedp.CSS(field), text))
}

func (b *browser) choose(name, value string) {
	b.t.Helper()
	ask(b, chromedp.SetValue(chromedp.CSS(fmt.Sprintf("select[name=%q]", name)), value))
}

// press clicks the button or link with a label or text, and waits for the page that it leads to.
func (b *browser) press(label string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	target := strings.ReplaceAll(`(//*[self::button or self::a][normalize-space()="LABEL" or @aria-label="LABEL"])[1]`, "LABEL", label)
	if _, err := chromedp.RunResponse(ctx, chromedp.Click(target)); err != nil {
		b.t.Fatalf("press %s: %v; the page says:\n%s", label, err, b.text("body"))
	}
}
