// Package rig runs the real feedwire binary against servers on loopback, for
// tests, the demo and the benchmarks.
package rig

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// patience bounds every wait. It is generous, since a busy machine is no failure.
const patience = 4 * time.Minute

// T is the part of testing.TB that the rig needs. Main gives programs one.
type T interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
	Failed() bool
	Cleanup(func())
	TempDir() string
}

// Must stops on an error.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Eventually waits until done reports true.
func Eventually(t T, what string, done func() bool) {
	t.Helper()
	within(t, patience, what, done)
}

func within(t T, limit time.Duration, what string, done func() bool) {
	t.Helper()
	tick := time.NewTicker(10 * time.Millisecond)
	defer tick.Stop()
	for deadline := time.Now().Add(limit); !done(); <-tick.C {
		if time.Now().After(deadline) || t.Context().Err() != nil {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

var built struct {
	once sync.Once
	dir  string
	err  error
}

// Binary builds feedwire once, with the race detector if this program has it.
// FEEDWIRE_BINARY names one to use instead.
func Binary(t T) string {
	t.Helper()
	if path := os.Getenv("FEEDWIRE_BINARY"); path != "" {
		return path
	}
	built.once.Do(func() {
		if built.dir, built.err = os.MkdirTemp("", "feedwire-build"); built.err != nil {
			return
		}
		args := []string{"build", "-o", built.dir}
		if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
			args = append(args, "-race")
		}
		if output, err := exec.Command("go", append(args, "github.com/feedwire/feedwire/services/feedwire")...).CombinedOutput(); err != nil {
			built.err = fmt.Errorf("build feedwire: %w\n%s", err, output)
		}
	})
	Must(t, built.err)
	return filepath.Join(built.dir, "feedwire")
}

// RemoveBinary deletes what Binary built. Call it from TestMain.
func RemoveBinary() { _ = os.RemoveAll(built.dir) }

// Root returns the repository's root.
func Root(t T) string {
	t.Helper()
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/feedwire/feedwire").Output()
	Must(t, err)
	return strings.TrimSpace(string(dir))
}

// Main runs the parts of a program as if each were a test, and exits at the first that fails.
func Main(parts ...func(T)) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	failed := slices.ContainsFunc(parts, func(part func(T)) bool { return !runPart(ctx, part) })
	stop()
	if RemoveBinary(); failed {
		os.Exit(1)
	}
}

// Part runs a part of a program, and cleans up after it at once.
func Part(t T, part func(T)) {
	if !runPart(t.Context(), part) {
		t.Fatalf("stopped")
	}
}

func runPart(ctx context.Context, part func(T)) (passed bool) {
	ctx, cancel := context.WithCancel(ctx)
	p := &program{ctx: ctx}
	// Each in a goroutine, since Fatalf ends the one that calls it.
	var running sync.WaitGroup
	running.Go(func() { part(p) })
	running.Wait()
	cancel()
	for _, cleanup := range slices.Backward(p.cleanups) {
		running.Go(cleanup)
		running.Wait()
	}
	return !p.Failed()
}

type program struct {
	ctx      context.Context
	mu       sync.Mutex
	cleanups []func()
	failed   bool
}

func (p *program) Helper()                  {}
func (p *program) Context() context.Context { return p.ctx }

func (p *program) Logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func (p *program) Errorf(format string, args ...any) {
	p.Logf(format, args...)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failed = true
}

func (p *program) Fatalf(format string, args ...any) {
	p.Errorf(format, args...)
	runtime.Goexit()
}

func (p *program) Failed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failed
}

func (p *program) Cleanup(cleanup func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cleanups = append(p.cleanups, cleanup)
}

func (p *program) TempDir() string {
	dir, err := os.MkdirTemp("", "feedwire")
	Must(p, err)
	p.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
