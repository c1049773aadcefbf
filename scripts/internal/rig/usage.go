package rig

import (
	"fmt"
	"os"
	"strings"
)

// Gauge reads a number from the running process's status in Linux's /proc, such
// as Threads, or in bytes VmRSS, VmHWM or RssAnon.
func (f *Feedwire) Gauge(name string) (value int64) {
	f.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", f.PID()))
	Must(f.t, err)
	_, rest, _ := strings.Cut(string(status), "\n"+name+":")
	line, _, _ := strings.Cut(rest, "\n")
	_, err = fmt.Sscan(line, &value)
	Must(f.t, err)
	if strings.HasSuffix(line, "kB") {
		value <<= 10
	}
	return value
}
