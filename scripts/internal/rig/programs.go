package rig

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"sync/atomic"
)

// Systems give outgoing connections ports from 32768 up, which could take one of ours while its program is down.
const firstPort, portCount = 12000, 16000

var lastPort atomic.Int64

// Test binaries run side by side, so each starts somewhere else.
func init() { lastPort.Store(rand.Int64N(portCount)) }

// FreePort returns a loopback port for a program that cannot pick its own.
func FreePort(t T) int {
	t.Helper()
	for range portCount {
		port := firstPort + int(lastPort.Add(1)%portCount)
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			Must(t, listener.Close())
			return port
		}
	}
	t.Fatalf("no port is free")
	return 0
}

// Background runs another program until the end, and shows its output after a failure.
func Background(t T, command *exec.Cmd) {
	t.Helper()
	var output Output
	command.Stdout, command.Stderr = &output, &output
	Must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt)
		_ = command.Wait()
		if t.Failed() {
			t.Logf("%s printed:\n%.4000s", command.Path, output.String())
		}
	})
}
