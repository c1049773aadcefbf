package rig

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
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

// Tick is the unit of the times in /proc.
const Tick = 10 * time.Millisecond

// CPU returns the CPU time of some processes and all their descendants, dead or alive.
func CPU(pids ...int) (total time.Duration) {
	for _, pid := range pids {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) < 15 {
			continue // It has just ended, and now counts under its parent.
		}
		for _, field := range fields[11:15] {
			ticks, _ := strconv.Atoi(field)
			total += time.Duration(ticks) * Tick
		}
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pid))
		for child := range strings.FieldsSeq(string(children)) {
			childPID, _ := strconv.Atoi(child)
			total += CPU(childPID)
		}
	}
	return total
}
