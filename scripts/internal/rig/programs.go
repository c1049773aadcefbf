package rig

import (
	"net"
	"os"
	"os/exec"
)

// FreePort returns a loopback port for a program that cannot pick its own.
func FreePort(t T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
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
