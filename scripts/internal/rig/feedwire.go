package rig

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Token is the admin token of every feedwire that the rig starts.
const Token = "rig-admin-token"

// Feedwire is one data folder, and the process that may be running on it.
type Feedwire struct {
	Binary string
	Data   string
	Config string   // The file's path.
	Args   []string // More arguments for serve.
	Env    []string

	// Set by Start.
	URL, NATSURL   string
	Stdout, Stderr Output

	t       T
	command *exec.Cmd
	exited  chan struct{}
}

// New prepares a feedwire with a configuration, or with "" none.
func New(t T, config string) *Feedwire {
	t.Helper()
	dir := t.TempDir()
	f := &Feedwire{t: t, Binary: Binary(t), Data: filepath.Join(dir, "data"), Env: []string{"FEEDWIRE_TOKEN=" + Token}}
	if config != "" {
		f.Configure(config)
	}
	t.Cleanup(func() {
		f.Kill()
		if strings.Contains(f.Stderr.String(), "DATA RACE") {
			t.Errorf("feedwire has a data race")
		}
		if t.Failed() {
			log := f.Stderr.String()
			t.Logf("feedwire's log ends with:\n%s", log[max(len(log)-6000, 0):])
		}
	})
	return f
}

// Serve is New and Start.
func Serve(t T, config string) *Feedwire {
	t.Helper()
	f := New(t, config)
	f.Start()
	return f
}

// Configure writes the configuration file.
func (f *Feedwire) Configure(config string) {
	f.Config = filepath.Join(filepath.Dir(f.Data), "config.yaml")
	Must(f.t, os.WriteFile(f.Config, []byte(config), 0o600))
}

// Command returns a feedwire command on this data folder and configuration.
func (f *Feedwire) Command(args ...string) *exec.Cmd {
	command := exec.Command(f.Binary, args...)
	command.Dir = filepath.Dir(f.Data)
	command.Env = slices.Concat(
		slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "FEEDWIRE_") }),
		[]string{"FEEDWIRE_DATA=" + f.Data, "FEEDWIRE_CONFIG=" + f.Config, "FEEDWIRE_LISTEN=127.0.0.1:0", "FEEDWIRE_NATS_LISTEN=127.0.0.1:0"},
		f.Env)
	return command
}

// Run runs a command to its end, and returns its output and exit code.
func (f *Feedwire) Run(args ...string) (stdout, stderr string, code int) {
	f.t.Helper()
	var out, log bytes.Buffer
	command := f.Command(args...)
	command.Stdout, command.Stderr = &out, &log
	Must(f.t, command.Start())
	defer time.AfterFunc(patience, func() { _ = command.Process.Kill() }).Stop()
	if err := command.Wait(); !errors.As(err, new(*exec.ExitError)) {
		Must(f.t, err)
	}
	return out.String(), log.String(), command.ProcessState.ExitCode()
}

// MustRun is Run for a command that must succeed.
func (f *Feedwire) MustRun(args ...string) (stdout string) {
	f.t.Helper()
	stdout, stderr, code := f.Run(args...)
	if code != 0 {
		f.t.Fatalf("feedwire %s: exit %d: %s", args, code, stderr)
	}
	return stdout
}

// Launch starts serve and does not wait for it.
func (f *Feedwire) Launch() {
	f.t.Helper()
	_ = os.Remove(f.addressesFile())
	command, exited := f.Command(append([]string{"serve"}, f.Args...)...), make(chan struct{})
	command.Stdout, command.Stderr = &f.Stdout, &f.Stderr
	Must(f.t, command.Start())
	f.command, f.exited = command, exited
	go func() {
		_ = command.Wait()
		close(exited)
	}()
}

func (f *Feedwire) addressesFile() string { return filepath.Join(f.Data, "addresses.json") }

// Start runs serve, and returns once it is ready.
func (f *Feedwire) Start() {
	f.t.Helper()
	f.Launch()
	f.AwaitReadyFor(patience)
}

// AwaitReadyFor waits until a launched process is ready.
func (f *Feedwire) AwaitReadyFor(limit time.Duration) {
	f.t.Helper()
	within(f.t, limit, "feedwire is ready", func() bool {
		if !f.Running() {
			f.t.Fatalf("feedwire exited with %s", f.command.ProcessState)
		}
		var addresses struct {
			Server  string `json:"server"`
			NATSURL string `json:"nats_url"`
		}
		data, err := os.ReadFile(f.addressesFile())
		if err != nil || json.Unmarshal(data, &addresses) != nil {
			return false
		}
		f.URL, f.NATSURL = addresses.Server, addresses.NATSURL
		resp, err := http.Get(f.URL + "/readyz")
		return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
	})
}

// Running reports whether serve has been started and has not exited.
func (f *Feedwire) Running() bool {
	select {
	case <-f.exited:
		return false
	default:
		return f.command != nil
	}
}

// PID returns the running process's id.
func (f *Feedwire) PID() int { return f.command.Process.Pid }

// Signal sends the running process a signal.
func (f *Feedwire) Signal(signal syscall.Signal) { Must(f.t, f.command.Process.Signal(signal)) }

// Stop ends the process with SIGTERM, and expects a clean exit.
func (f *Feedwire) Stop() {
	f.t.Helper()
	f.StopWith(syscall.SIGTERM)
}

// StopWith is Stop with another signal.
func (f *Feedwire) StopWith(signal syscall.Signal) {
	f.t.Helper()
	f.Signal(signal)
	Eventually(f.t, "feedwire exits", func() bool { return !f.Running() })
	if !f.command.ProcessState.Success() {
		f.t.Fatalf("feedwire ended with %s", f.command.ProcessState)
	}
}

// Kill ends the process, if it is running, as kill -9 does.
func (f *Feedwire) Kill() {
	if f.Running() {
		_ = f.command.Process.Kill()
		<-f.exited
	}
}

// Output collects what a process prints.
type Output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
