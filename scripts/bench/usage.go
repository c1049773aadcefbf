package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// tick is the unit of the times in /proc.
const tick = 10 * time.Millisecond

// cpuOf returns the CPU time of some processes and all their descendants, dead or alive.
func cpuOf(pids ...int) (total time.Duration) {
	for _, pid := range pids {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) < 15 {
			continue // It has just ended, and now counts under its parent.
		}
		for _, field := range fields[11:15] {
			ticks, _ := strconv.Atoi(field)
			total += time.Duration(ticks) * tick
		}
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pid))
		for child := range strings.FieldsSeq(string(children)) {
			childPID, _ := strconv.Atoi(child)
			total += cpuOf(childPID)
		}
	}
	return total
}

// settledCPU waits until background work has ended, and returns the CPU time then.
func settledCPU(pids ...int) time.Duration {
	const quiet, longest = 1500 * time.Millisecond, 2 * time.Minute
	used := cpuOf(pids...)
	for deadline := time.Now().Add(longest); time.Now().Before(deadline); {
		time.Sleep(quiet)
		before := used
		if used = cpuOf(pids...); used-before <= 2*tick {
			break
		}
	}
	return used
}

// diskOf returns the space that a folder's files take, which for sparse files is less than their size.
func diskOf(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, _ := entry.Info(); info != nil {
				bytes += info.Sys().(*syscall.Stat_t).Blocks * 512
			}
		}
		return nil
	})
	return bytes
}

func mebibytes(bytes int64) float64 { return float64(bytes) / (1 << 20) }
