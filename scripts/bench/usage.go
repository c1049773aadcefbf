package main

import (
	"io/fs"
	"path/filepath"
	"syscall"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// settledCPU waits until background work has ended, and returns the CPU time then.
func settledCPU(pids ...int) time.Duration {
	const quiet, longest = 1500 * time.Millisecond, 2 * time.Minute
	used := rig.CPU(pids...)
	for deadline := time.Now().Add(longest); time.Now().Before(deadline); {
		time.Sleep(quiet)
		before := used
		if used = rig.CPU(pids...); used-before <= 2*rig.Tick {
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
